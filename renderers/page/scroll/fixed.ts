import { allElements, membersOf } from '../in-page/shared.js';
import { isFixed, restyle } from './helpers.js';

/**
 * What is fixed to the screen is laid out for the first screen only. So backgrounds would be missing below it, and
 * what waits off the screen would be painted in mid-page. Says whether anything had to change.
 */
export async function adaptFixed(): Promise<boolean> {
  const root = document.documentElement;
  if (!(root instanceof HTMLElement)) return false;
  const { scrollHeight, scrollWidth } = document.scrollingElement ?? root;
  const world = window as { backdrops?: Animation[] };
  for (const animation of world.backdrops ?? []) animation.cancel();
  world.backdrops = [];
  if (scrollHeight <= innerHeight && scrollWidth <= innerWidth) return false;
  const changes: [HTMLElement, Record<string, string>][] = [];
  const pageHeight = `${scrollHeight}px`;
  const fills = (width: number, height: number): boolean => width >= innerWidth * 0.95 && height >= innerHeight * 0.95;
  const isBackdrop = (element: HTMLElement, { zIndex }: CSSStyleDeclaration): boolean => {
    // biome-ignore lint/performance/useDomNodeTextContent: textContent holds scripts and styles.
    if (Number(zIndex) > 0 || membersOf(element).innerText?.trim()) return false;
    const onTop = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    return (
      Number(zIndex) < 0 || (!membersOf(element).contains(onTop) && !(onTop && membersOf(onTop).contains(element)))
    );
  };
  const { backgroundImage, backgroundColor } = getComputedStyle(root);
  const canvasSource = backgroundImage === 'none' && backgroundColor === 'rgba(0, 0, 0, 0)' ? document.body : root;
  /** The same first screen, from a background that scrolls and repeats. */
  const onEveryScreen = async (style: CSSStyleDeclaration): Promise<Record<string, string>> => {
    const layers = style.backgroundImage.match(/url\(".*?"\)|[\w-]+\((?:[^()]|\([^()]*\))*\)|none/g) ?? [];
    const laid = layers.map(async (layer, index) => {
      const lists = [style.backgroundSize, style.backgroundPositionY, style.backgroundRepeat].map((all) =>
        all.split(', '),
      );
      const [size, y, repeat] = lists.map((list) => list[index % list.length]);
      const url = /^url\("(.*)"\)$/.exec(layer)?.[1];
      if (url && size !== 'cover') return [size, y, repeat];
      if (!url) return /auto|cover|100%/.test(size) ? [`100% ${innerHeight}px`, '0px', 'repeat'] : [size, y, repeat];
      const image = Object.assign(new Image(), { src: url });
      await image.decode().catch(() => {});
      const height = Math.max(innerHeight, (innerWidth * image.height) / image.width || 0);
      const offset = y.endsWith('%') ? `${((innerHeight - height) * Number.parseFloat(y)) / 100}px` : y;
      return [`auto ${height}px`, offset, 'repeat'];
    });
    const values = await Promise.all(laid);
    const [size, y, repeat] = [0, 1, 2].map((at) => values.map((each) => each[at]).join());
    return {
      'background-attachment': 'scroll',
      'background-size': size,
      'background-position-y': y,
      'background-repeat': repeat,
    };
  };

  for (const element of allElements()) {
    const style = getComputedStyle(element);
    const isPage = element === root || element === document.body;
    if (style.backgroundAttachment.includes('fixed') && style.backgroundImage !== 'none') {
      if (element === canvasSource) changes.push([element, await onEveryScreen(style)]);
      else if (element.getBoundingClientRect().bottom > innerHeight + 1) {
        changes.push([element, { 'background-attachment': 'scroll' }]);
      }
    }
    for (const pseudoElement of isPage ? ['::before', '::after'] : []) {
      const { content, position, zIndex, width, height } = getComputedStyle(element, pseudoElement);
      if (content === 'none' || position !== 'fixed' || !(Number(zIndex) < 0)) continue;
      if (!fills(Number.parseFloat(width), Number.parseFloat(height))) continue;
      // Only an animation can restyle a pseudo-element without a selector.
      const still = membersOf(element).animate([{ height: pageHeight }], { pseudoElement, fill: 'forwards' });
      world.backdrops.push(still);
    }
    if (style.position !== 'fixed' || !element.checkVisibility() || !isFixed(element)) continue;
    const { top, left, right, bottom, width, height } = element.getBoundingClientRect();
    if (fills(width, height) && top <= 1 && isBackdrop(element, style)) {
      changes.push([element, { height: pageHeight, 'max-height': 'none' }]);
      continue;
    }
    const lowest = style.overflowY === 'visible' ? Math.max(bottom, top + membersOf(element).scrollHeight) : bottom;
    const hangsAside = scrollWidth > innerWidth && (left < -1 || right > innerWidth + 1);
    if (lowest > innerHeight + 1 || hangsAside) {
      const screen = `inset(${-top}px ${right - innerWidth}px ${bottom - innerHeight}px ${-left}px)`;
      changes.push([element, { 'clip-path': screen }]);
    }
  }
  for (const change of changes) restyle(...change);
  return changes.length + world.backdrops.length > 0;
}
