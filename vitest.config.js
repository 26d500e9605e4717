import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.js'],
    // Tests run the built product as Node loads it: workers and in-page functions do not survive Vite's transform.
    server: { deps: { external: [/\/dist\//] } },
    globalSetup: ['tests/helpers/private-cache.js'],
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
  },
});
