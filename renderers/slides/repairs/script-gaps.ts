// LibreOffice puts a gap between East Asian and other letters, and PowerPoint does not. The gap is a fifth as wide as
// the text before it is high, so that becomes a tiny run with nothing to show.
import { child, children, descendants, type Element, ensureChild, removeElement } from '../archive.js';
import { isEastAsian } from '../scripts.js';
import type { DeckRepair } from './copy.js';

const [MAY_BREAK, NO_BREAK] = ['\u200b', '\u2060'];
/** Other characters, such as spaces and curly quotes, belong to the script before them. */
const OF_OTHER_SCRIPT = /[\p{L}\p{N}!-~]/u;
/** No line starts with closing punctuation, or ends with an opening one. */
const STAYS_TOGETHER = /^[\p{Ps}\p{Pi}]|[\p{Pe}\p{Pf}\p{Po}]$/u;

export const closeScriptGaps: DeckRepair = ({ root }) => {
  let isChanged = false;
  for (const paragraph of descendants(root, 'p').filter(({ textContent }) => isEastAsian(textContent ?? ''))) {
    let [last, wasAsian]: [string, boolean?] = [''];
    for (const run of children(paragraph)) {
      if (run.localName === 'br') wasAsian = undefined;
      if (run.localName !== 'r') continue;
      const texts = [''];
      for (const letter of child(run, 't')?.textContent ?? '') {
        const isAsian: boolean | undefined = isEastAsian(letter) || (OF_OTHER_SCRIPT.test(letter) ? false : wasAsian);
        if (wasAsian !== undefined && isAsian !== wasAsian)
          texts.push(STAYS_TOGETHER.test(last + letter) ? NO_BREAK : MAY_BREAK, '');
        texts[texts.length - 1] += letter;
        [last, wasAsian] = [letter, isAsian];
      }
      if (texts.length === 1) continue;
      for (const text of texts.filter(Boolean)) paragraph.insertBefore(runWith(text, run), run);
      removeElement(run);
      isChanged = true;
    }
  }
  return isChanged;
};

function runWith(text: string, model: Element): Element {
  const run = model.cloneNode(true) as Element;
  (child(run, 't') as Element).textContent = text;
  if (text === MAY_BREAK || text === NO_BREAK) ensureChild(run, 'a:rPr').setAttribute('sz', '100');
  return run;
}
