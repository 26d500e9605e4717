import { resolve } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { formatJunit } from '#harness/report/junit.js';
import { withSlashes } from '#harness/system/files.js';

afterEach(() => vi.unstubAllEnvs());

const failed = { id: 'a/b@1', suite: 'a', status: 'fail', score: 9, pass: 2, regions: [], warnings: [] };
const report = { status: 'fail', folder: 'reports/latest', results: [{ ...failed, images: { diff: 'b.png' } }] };

it.each([
  ['Jenkins', '', withSlashes(resolve('reports/latest/b.png'))],
  ['GitLab', 'true', 'latest/b.png'],
])('attaches a diff as %s reads it', (_, isGitLab, path) => {
  vi.stubEnv('GITLAB_CI', isGitLab);
  vi.stubEnv('CI_PROJECT_DIR', resolve('reports'));
  expect(formatJunit(report)).toContain(`<system-out>[[ATTACHMENT|${path}]]</system-out>`);
});
