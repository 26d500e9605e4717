export interface SensorReport {
  /** Grows with each change to the DOM. */
  mutations: number;
  /** Why the page's scripts might have built something else at another size. */
  sizeDependence?: string;
  listensToScroll: boolean;
  readsPositions: boolean;
  mediaQueries: string[];
}

/**
 * Watches whether a page's scripts depend on its size. What they read is kept, and read again after a resize: if all
 * is the same, a fresh load would have taken the same course. That fails where a script has since changed what it
 * measured, so such a write counts as dependence. A page that evades all this spoils only its own picture.
 */
export function installSensors(): void {
  type Native = (this: unknown, ...args: unknown[]) => unknown;
  const MAX_READS = 200;
  const reads: { name: string; target: unknown; again(): string; value: string }[] = [];
  const mediaQueries = new Set<string>();
  const state = { mutations: 0, listensToScroll: false, readsPositions: false };
  let dependence: string | undefined;
  let hasJustRead = false;
  const depend = (reason: string): void => {
    dependence ??= reason;
  };

  const spy = (
    owner: object | undefined,
    names: string,
    see: (name: string, self: unknown, args: unknown[], real: Native) => void,
  ): void => {
    for (const name of names.split(' ')) {
      const descriptor = owner && Object.getOwnPropertyDescriptor(owner, name);
      if (!descriptor) continue;
      const kind = descriptor.get ? 'get' : 'value';
      descriptor[kind] = new Proxy(descriptor[kind] as Native, {
        apply(real, self, args) {
          const result = Reflect.apply(real, self, args);
          see(name, self, args, real);
          return result;
        },
      });
      Object.defineProperty(owner, name, descriptor);
    }
  };
  const record = (name: string, target: unknown, args: unknown[], real: Native): void => {
    if (/^(innerHeight|getBoundingClientRect|offsetTop)$/.test(name)) state.readsPositions = true;
    if (reads.length === MAX_READS) depend('measures often');
    if (dependence) return;
    const again = (): string => JSON.stringify(Reflect.apply(real, target, args));
    reads.push({ name, target, again, value: again() });
    hasJustRead = true;
    // Twice, so that the observer hears of this task's changes first.
    queueMicrotask(() =>
      queueMicrotask(() => {
        hasJustRead = false;
      }),
    );
  };
  spy(window, 'innerWidth innerHeight outerWidth outerHeight', record);
  spy(Screen.prototype, 'width height availWidth availHeight', record);
  spy(VisualViewport.prototype, 'width height', record);
  spy(MediaQueryList.prototype, 'matches', record);
  spy(Element.prototype, 'clientWidth clientHeight clientTop clientLeft scrollWidth scrollHeight', record);
  spy(Element.prototype, 'getBoundingClientRect checkVisibility', record);
  spy(HTMLElement.prototype, 'offsetWidth offsetHeight offsetTop offsetLeft innerText outerText', record);
  spy(HTMLImageElement.prototype, 'width height x y', record);

  spy(window, 'getComputedStyle scroll scrollTo scrollBy', depend);
  spy(Screen.prototype, 'orientation', depend);
  spy(Document.prototype, 'elementFromPoint elementsFromPoint caretRangeFromPoint caretPositionFromPoint', depend);
  spy(Document.prototype, 'getAnimations', depend);
  spy(
    Element.prototype,
    'getClientRects computedStyleMap getAnimations scroll scrollTo scrollBy scrollIntoView',
    depend,
  );
  spy(Element.prototype, 'scrollLeft', depend);
  spy(HTMLElement.prototype, 'offsetParent focus', depend);
  spy(Range.prototype, 'getBoundingClientRect getClientRects', depend);
  spy(SVGGraphicsElement.prototype, 'getBBox getCTM getScreenCTM', depend);
  spy(SVGTextContentElement.prototype, 'getComputedTextLength getSubStringLength getExtentOfChar', depend);
  spy(SVGLength.prototype, 'value', depend);
  spy(ResizeObserver.prototype, 'observe', depend);
  spy(IntersectionObserver.prototype, 'observe', depend);
  spy(MediaQueryList.prototype, 'addListener', depend);
  spy(CSSStyleSheet.prototype, 'insertRule replace replaceSync cssRules', (name) => reads.length > 0 && depend(name));
  spy(window, 'matchMedia', (_name, _self, [query]) => mediaQueries.add(String(query)));
  spy(EventTarget.prototype, 'addEventListener', (_name, self, [type]) => {
    if (type === 'scroll') state.listensToScroll = true;
    if (type === 'resize' || self instanceof MediaQueryList) depend('listens to resizing');
  });

  const couldHideAChange = ({ type, target, attributeName, addedNodes }: MutationRecord): boolean => {
    const isStyle = (node: Node): boolean =>
      node instanceof Element && node.matches('style, link, [style], :has([style])');
    if (attributeName === 'style' || target.nodeName === 'STYLE' || [...addedNodes].some(isStyle)) return true;
    return reads.some(({ target: measured }) => {
      if (!(measured instanceof Node)) return false;
      const changesText = type === 'characterData' || [...addedNodes].some((node) => node instanceof Text);
      if (type === 'attributes') return target.contains(measured) || measured.contains(target);
      return target === measured || (changesText && measured.contains(target));
    });
  };
  const observer = new MutationObserver((records) => {
    state.mutations += records.length;
    if (dependence || reads.length === 0) return;
    if (hasJustRead || records.some(couldHideAChange)) depend(`writes after reading ${reads[0].name}`);
  });
  const observe = (root: Node): void =>
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  observe(document);
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (init) {
    // In a closed root, animations could not be stilled, nor text found.
    const root = attachShadow.call(this, { ...init, mode: 'open' });
    observe(root);
    return root;
  };

  const report = (): SensorReport => {
    if (window.onresize) depend('listens to resizing');
    const sizeDependence = dependence ?? reads.find(({ again, value }) => again() !== value)?.name;
    const listensToScroll = state.listensToScroll || Boolean(window.onscroll || document.onscroll);
    return { ...state, listensToScroll, sizeDependence, mediaQueries: [...mediaQueries] };
  };
  Object.defineProperty(window, Symbol.for('fidelity.sensors'), { value: report });
}

export function readSensors(): SensorReport {
  const report = (window as unknown as Record<symbol, (() => SensorReport) | undefined>)[
    Symbol.for('fidelity.sensors')
  ];
  return report?.() ?? { mutations: 0, listensToScroll: false, readsPositions: false, mediaQueries: [] };
}
