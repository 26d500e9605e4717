import type { OutlineItem } from '../../model/outline.js';
import type { Finding } from '../../model/results.js';
import { oneLine } from '../../system/text.js';
import type { PageCase } from './page-case.js';

const MOST_FINDINGS = 200;
const MOST_LETTERS = 80;

const NOUNS: Record<OutlineItem['role'], string> = {
  heading: 'a heading',
  link: 'a link',
  button: 'a button',
  field: 'a form field',
  image: 'an image with a description',
};

const FIXES: Record<OutlineItem['role'], (item: OutlineItem) => string> = {
  heading: ({ level = 2 }) => `Make it an <h${level}>.`,
  link: () => 'Make it an <a> with an href.',
  button: () => 'Make it a <button>.',
  field: () => 'Make it an <input>, <select> or <textarea> with a label.',
  image: () => 'Give its <img> an alt.',
};

/** What the views of one case found. An item that several of them lack is named once, as often as one view lacks it. */
export function findLostSemantics(pages: PageCase): Finding[] {
  const findings = new Map<string, Finding>();
  for (const { measurement, pair } of pages.views) {
    const { id, semantics } = measurement;
    const file = pages.nameOf(pair.candidate.source.location);
    const seen = new Map<string, number>();
    for (const item of semantics?.lacking ?? []) {
      const { role, name, x, y } = item;
      const key = `${role} ${name}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      const subject = name ? `"${oneLine(name).slice(0, MOST_LETTERS)}"` : 'What lies';
      const message = `${subject} at ${Math.round(x)}, ${Math.round(y)} of ${id} is ${NOUNS[role]} in the original, and not in the candidate.`;
      const nth = `${seen.get(key)} ${key}`;
      if (!findings.has(nth))
        findings.set(nth, {
          rule: `not-${role === 'image' ? 'an' : 'a'}-${role}`,
          file,
          message,
          fix: FIXES[role](item),
        });
    }
  }
  return [...findings.values()].slice(0, MOST_FINDINGS);
}
