import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { askModel } from '#harness/critics/reviewer/ask.js';
import { request } from '#harness/system/http.js';

const LIMITS = { retry: { times: 2, statuses: [429], maxWait: 60 }, maxBytes: 1000 };

async function serve(answer) {
  const server = createServer((_, response) => answer(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

test('a wait that is too long is not sat out, and an interruption ends a short one', async () => {
  const waits = ['61', '59'];
  const { url } = await serve((response) => response.writeHead(429, { 'retry-after': waits.shift() }).end());
  expect((await request(url, 'it', LIMITS)).status).toBe(429);
  const signal = AbortSignal.timeout(300);
  await expect(request(url, 'it', { ...LIMITS, signal })).rejects.toMatchObject({ name: 'TimeoutError' });
});

test("a model has all of its critic's timeout, and no more", async () => {
  const { server, url } = await serve(() => {});
  const critic = { rubric: ['One.', 'Two.', 'Three.'], model: 'small', endpoint: url };
  await expect(askModel({ ...critic, timeout: 0.2 }, '+a', '.')).rejects.toThrow(/did not answer within 0\.2 s/);

  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const review = askModel({ ...critic, timeout: 900 }, '+a', '.');
  const [, response] = await once(server, 'request');
  await vi.advanceTimersByTimeAsync(600_000);
  response.end(JSON.stringify({ choices: [{ message: { content: 'PASS' }, finish_reason: 'stop' }] }));
  expect((await review).findings).toEqual([]);
});
