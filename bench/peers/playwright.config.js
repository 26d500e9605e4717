import { join } from 'node:path';

const { workers, executablePath, folder } = JSON.parse(process.env.BENCH);

export default {
  testMatch: 'widths.spec.js',
  fullyParallel: true,
  workers,
  reporter: 'json',
  outputDir: join(folder, 'results'),
  snapshotPathTemplate: join(folder, '{arg}{ext}'),
  expect: { timeout: 30_000 },
  timeout: 120_000,
  use: { launchOptions: { executablePath } },
};
