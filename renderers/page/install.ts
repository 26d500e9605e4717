import { createRequire } from 'node:module';

/** Names our own version of Playwright: a project's copy may be too old to know the headless shell. */
export function installCommand(): string {
  const { version } = createRequire(import.meta.url)('playwright-core/package.json');
  return `npx playwright-core@${version} install --with-deps chromium-headless-shell`;
}
