import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (folder) => fileURLToPath(new URL(folder, import.meta.url));
const patient = { testTimeout: 240_000, hookTimeout: 240_000, maxWorkers: 2 };

export default defineConfig({
  test: {
    globalSetup: ['tests/helpers/private-cache.js'],
    projects: [
      {
        resolve: { alias: { '#harness': source('harness'), '#renderers': source('renderers') } },
        // Sharing modules between files saves a fifth of this tier's time.
        test: { ...patient, name: 'unit', include: ['tests/unit/**/*.test.js'], isolate: false, unstubEnvs: true },
      },
      {
        test: {
          ...patient,
          name: 'built',
          include: ['tests/{accuracy,integration,package}/**/*.test.js'],
          // These run the built product as Node loads it: workers and in-page functions do not survive Vite's transform.
          server: { deps: { external: [/\/dist\//] } },
        },
      },
    ],
  },
});
