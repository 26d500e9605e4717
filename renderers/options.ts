import type { RenderOptions } from './renderer.js';

export const DEFAULT_RENDER_OPTIONS: RenderOptions = {
  fonts: [],
  backdrop: '#ffffff',
  timeout: 60,
  scale: 1,
  viewportHeight: 800,
  colorScheme: 'light',
  hiddenFolders: [],
  network: 'any',
  allowOrigins: [],
  allowMissingAssets: false,
  selectors: [],
};
