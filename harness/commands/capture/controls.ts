// The links and buttons of a page, named so that the same selector finds them in other markup.
import { allElements } from '../../../renderers/page/in-page/shared.js';
import { type AriaNode, readAriaNodes, withoutIcons } from '../../../renderers/page/outline.js';
import type { Visit } from '../../../renderers/page/visit.js';
import type { Box } from '../../model/geometry.js';
import { withoutSecretValues } from '../../system/secrets.js';

/** Longer names are whole cards, whose wording a rebuild may join otherwise. */
const MOST_LETTERS = 80;

interface Seen extends Box {
  /** The same for all that look alike in one part of the page. */
  kind: string;
  /** It has a fill or a border, as a button has. */
  isBoxed: boolean;
  /** A click opens something in the page: it follows no link, and submits no form. */
  opens: boolean;
  /** Its place among the buttons that say that they are collapsed, or -1. */
  collapsed: number;
  /** The words that it shows. */
  text: string;
  /** It is a `<summary>`, which has no role. */
  isSummary: boolean;
}

export interface Control extends Seen {
  name: string;
  selector: string;
}

/** Those that end above `bottom`, in the page's order. Of several with one name, a selector finds the first. */
export async function readControls({ tab }: Visit, bottom = Infinity): Promise<Control[]> {
  const [seen, nodes] = await Promise.all([tab.run('isolated', seeControls), readAriaNodes(tab)]);
  const named = nodes.filter(({ role, box }) => ['link', 'button', 'tab'].includes(role) && box);
  const controls = new Map<string, Control>();
  for (const each of seen) {
    const isThere = (box?: Box): boolean =>
      (['x', 'y', 'width', 'height'] as const).every((key) => Math.abs((box as Box)[key] - each[key]) <= 1);
    const node = named.find(({ box }) => isThere(box));
    const { name, selector } = node ? byRole(node, each, named) : byText(each);
    if (selector && !controls.has(selector)) controls.set(selector, { ...each, name, selector });
  }
  return [...controls.values()].filter(
    ({ name, x, y, width, height }) =>
      Math.min(width, height) > 2 &&
      x >= 0 &&
      y >= 0 &&
      y + height <= bottom &&
      name.length <= MOST_LETTERS &&
      withoutSecretValues(name) === name,
  );
}

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

function byText({ isSummary, text }: Seen): Partial<Control> & { name: string } {
  return { name: text, selector: isSummary && text ? `text=${quoted(text)}` : undefined };
}

/** A name may also hold icons or their descriptions, which a rebuild need not share. Then the words that show are enough. */
function byRole(node: AriaNode, { text, collapsed }: Seen, all: AriaNode[]): Partial<Control> & { name: string } {
  const { role, name = '' } = node;
  if (!/[\p{L}\p{N}]/u.test(name)) {
    const nth = collapsed > 0 ? ` >> nth=${collapsed}` : '';
    return {
      name: '',
      selector: role === 'button' && collapsed >= 0 ? `role=button[expanded=false]${nth}` : undefined,
    };
  }
  const start = text ? name.toLowerCase().indexOf(text.toLowerCase()) : -1;
  const words = start >= 0 ? name.slice(start, start + text.length) : withoutIcons(name);
  const isEnough = words !== name && all.find((other) => other.role === role && other.name?.includes(words)) === node;
  if (!isEnough) return { name, selector: `role=${role}[name=${quoted(name)}]` };
  // Playwright cuts a selector at `>>`, and pairs its quotes first.
  const pattern = words.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/["'`>]/g, '.');
  return { name: words, selector: `role=${role}[name=/${pattern}/]` };
}

/** Sent to the page as text. */
function seeControls(): Seen[] {
  const LOOK = 'color background-color border-top-color border-top-width border-top-left-radius font-size font-weight';
  const all =
    'a[href], button, summary, input[type=button], input[type=submit], [role=button], [role=link], [role=tab]';
  const collapsed = allElements(':is(button, [role=button])[aria-expanded=false]').filter((each) =>
    each.checkVisibility({ visibilityProperty: true }),
  );
  return allElements(all).flatMap((element) => {
    if (!element.checkVisibility({ visibilityProperty: true }) || element.matches(':disabled')) return [];
    const style = getComputedStyle(element);
    const isCollapsed = element.matches(
      '[aria-expanded=false], details:not([open]) > summary, [role=tab]:not([aria-selected=true]), ' +
        ':is([aria-haspopup]:not([aria-haspopup=false]), [popovertarget], [commandfor]):not([aria-expanded=true]), ' +
        'button:not([aria-expanded]):is([aria-controls], [aria-label*=menu i], [aria-label*=navigation i])',
    );
    const leads = element.closest('a[href]:not([href^="#"])') !== null;
    const { form, type } = element as HTMLButtonElement;
    // biome-ignore lint/performance/useDomNodeTextContent: textContent holds what is hidden, and Playwright's `text=` goes by it.
    const text = (element.localName === 'summary' ? element.textContent : element.innerText) ?? '';
    const part = element.closest('nav, header, footer, aside')?.localName;
    const { x, y, width, height } = element.getBoundingClientRect();
    return {
      x,
      y,
      width,
      height,
      kind: [element.localName, part, ...LOOK.split(' ').map((name) => style.getPropertyValue(name))].join('|'),
      isBoxed:
        style.backgroundColor !== 'rgba(0, 0, 0, 0)' ||
        style.backgroundImage !== 'none' ||
        style.borderTopWidth !== '0px',
      opens: isCollapsed && !leads && !(form && type !== 'button'),
      text: text.replace(/\s+/g, ' ').trim(),
      collapsed: collapsed.indexOf(element),
      isSummary: element.localName === 'summary',
    };
  });
}
