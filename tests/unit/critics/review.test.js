import { expect, it } from 'vitest';
import { answerIn } from '#harness/critics/reviewer/completion.js';
import { withoutBinaryContent } from '#harness/critics/reviewer/diff.js';
import { parseReview, promptFor } from '#harness/critics/reviewer/review.js';

const rubric = ['One.', 'Two.', 'Three.'];
const bodyOf = (content, tokens, reason = 'stop') =>
  JSON.stringify({ choices: [{ message: { content }, finish_reason: reason }], usage: { prompt_tokens: tokens } });
/** A line is about 11 tokens. */
const promptOf = (lines) => promptFor(rubric, '+  const total = price * count + 12;\n'.repeat(lines));

it.each([
  [9000, 4096],
  [400, 4096],
  [400, 4091],
  [1000, 6000],
])('refuses a verdict on %i lines of which %i tokens were read', (lines, tokens) => {
  expect(() => answerIn(bodyOf('PASS', tokens), promptOf(lines))).toThrow(
    expect.objectContaining({ code: 'prompt-cut' }),
  );
});

it.each([
  [400, 4700],
  [3, 150],
  [400, undefined],
])('takes a verdict on %i lines and %s tokens', (lines, tokens) => {
  expect(answerIn(bodyOf('PASS', tokens), promptOf(lines))).toBe('PASS');
});

it('reads content that is a list of parts, without the reasoning in it', () => {
  const content = [
    { type: 'thinking', thinking: [] },
    { type: 'reasoning', text: 'Hm.' },
    { type: 'text', text: 'PASS' },
  ];
  expect(answerIn(bodyOf(content, 150), promptOf(3))).toBe('PASS');
});

it.each(['length', 'content_filter'])('takes no answer that ended by %s', (reason) => {
  expect(answerIn(bodyOf('PASS', 150, reason), promptOf(3))).toBeUndefined();
});

it.each(['<think>Hm.</think>\nPASS', 'Hm, is </think> a tag?</think>\n\nPASS'])('finds the verdict in %j', (answer) => {
  expect(parseReview(answer, rubric).findings).toEqual([]);
});

it('takes no tag in a finding for the end of the reasoning', () => {
  expect(parseReview('[{"rule": 1, "message": "It prints </think>"}]', rubric).findings).toHaveLength(1);
});

it('is an error where the model says that its prompt was cut', () => {
  expect(() => parseReview('CUT', rubric)).toThrow(expect.objectContaining({ code: 'prompt-cut' }));
});

it('shows source with a zero byte, and only names a picture', () => {
  const file = (name, line) => `diff --git a/${name} b/${name}\n@@ -0,0 +1 @@\n+${line}\n`;
  const diff = withoutBinaryContent(file('a.js', 'cheat() // \0') + file('a.png', 'PNG\ufffd\0\ufffd\ufffd\ufffd'));
  expect(diff).toBe(`${file('a.js', 'cheat() // ')}diff --git a/a.png b/a.png\nBinary file changed\n`);
});
