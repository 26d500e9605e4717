export interface SensorReport {
  /** Grows with each change to the DOM, and each stroke on a canvas. */
  mutations: number;
  /** It draws on a canvas in a way that `mutations` does not count, as with WebGL. */
  drawsUnseen: boolean;
  /** Why the page's scripts might have built something else at another size. */
  sizeDependence?: string;
  listensToScroll: boolean;
  readsPositions: boolean;
  /** It has an intersection observer that was not told that everything is in view. */
  observesNarrowly: boolean;
  mediaQueries: string[];
}

/**
 * Watches whether a page's scripts depend on its size. What they read is kept, and read again after a resize: if all
 * is the same, a fresh load would have taken the same course. That fails where a script measured an element and then
 * changed the page, so this counts as dependence. A page that evades all this spoils only its own picture.
 */
export function installSensors(): void {
  type Native = (this: unknown, ...args: unknown[]) => unknown;
  const MAX_READS = 200;
  const reads: { name: string; again(): string; value: string }[] = [];
  const mediaQueries = new Set<string>();
  const state = {
    mutations: 0,
    drawsUnseen: false,
    listensToScroll: false,
    readsPositions: false,
    observesNarrowly: false,
  };
  /** While we scroll or try styles, only what the scripts ask of the screen's size counts. */
  let isPaused = false;
  let dependence: string | undefined;
  const measured = new Set<Element>();
  const measurers = new Set<string>();
  /** While a timer runs: the scripts that set it. */
  let timerSetters: string[] | undefined;
  const runningScripts = (): string[] => String(new Error().stack).match(/https?:\/\/\S+?(?=:\d+:\d+)/g) ?? [];
  const depend = (reason: string): void => {
    if (!isPaused) dependence ??= reason;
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
  const asksSize = (list: unknown): boolean =>
    list instanceof MediaQueryList && /width|height|orientation|aspect-ratio/.test(list.media);
  const record = (name: string, target: unknown, args: unknown[], real: Native): void => {
    if (isPaused && target instanceof Element) return;
    if (/^(innerHeight|getBoundingClientRect|offsetTop)$/.test(name)) state.readsPositions = true;
    if (reads.length >= MAX_READS) depend('measures often');
    if (dependence) return;
    const again = (): string => JSON.stringify(Reflect.apply(real, target, args));
    reads.push({ name, again, value: again() });
    if (!(target instanceof Element)) return;
    measured.add(target);
    for (const script of runningScripts()) measurers.add(script);
  };
  spy(window, 'innerWidth innerHeight outerWidth outerHeight', record);
  spy(Screen.prototype, 'width height availWidth availHeight', record);
  spy(VisualViewport.prototype, 'width height', record);
  spy(MediaQueryList.prototype, 'matches', (...read) => asksSize(read[1]) && record(...read));
  spy(Element.prototype, 'clientWidth clientHeight clientTop clientLeft scrollWidth scrollHeight', record);
  spy(Element.prototype, 'getBoundingClientRect checkVisibility', record);
  spy(HTMLElement.prototype, 'offsetWidth offsetHeight offsetTop offsetLeft', record);
  // The text that is shown can depend on the size, unless there is none.
  spy(HTMLElement.prototype, 'innerText outerText', (...read) => (read[1] as Node).hasChildNodes() && record(...read));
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
  spy(IntersectionObserver.prototype, 'observe', (name, self) => {
    depend(name);
    state.observesNarrowly ||= !(self as IntersectionObserver).rootMargin.startsWith('1000000px');
  });
  spy(MediaQueryList.prototype, 'addListener', (name, self) => asksSize(self) && depend(name));
  spy(CSSStyleSheet.prototype, 'insertRule replace replaceSync cssRules', (name) => measured.size > 0 && depend(name));
  spy(window, 'matchMedia', (_name, _self, [query]) => mediaQueries.add(String(query)));
  spy(EventTarget.prototype, 'addEventListener', (_name, self, [type]) => {
    if (type === 'scroll' || type === 'scrollend' || type === 'wheel') state.listensToScroll = true;
    if (type === 'resize' || asksSize(self)) depend('listens to resizing');
  });

  const strokes = 'fill stroke fillRect strokeRect clearRect fillText strokeText drawImage putImageData reset';
  spy(CanvasRenderingContext2D.prototype, strokes, () => state.mutations++);
  spy(HTMLCanvasElement.prototype, 'getContext transferControlToOffscreen', (_name, _self, [kind]) => {
    state.drawsUnseen ||= kind !== '2d';
  });

  const timers = window as unknown as Record<string, Native>;
  for (const name of ['setTimeout', 'requestAnimationFrame']) {
    const schedule = timers[name];
    timers[name] = (work, ...rest) => {
      if (dependence || typeof work !== 'function') return schedule(work, ...rest);
      const setters = [...new Set([...runningScripts(), ...(timerSetters ?? [])])];
      const run = (...args: unknown[]): void => {
        timerSetters = setters;
        try {
          work.apply(window, args);
        } finally {
          // Queued last, so that the observer hears of the timer's changes first.
          queueMicrotask(() => {
            timerSetters = undefined;
          });
        }
      };
      return schedule(run, ...rest);
    };
  }
  const restylesMeasured = ({ target, attributeName }: MutationRecord): boolean =>
    attributeName === 'style' || measured.has(target as Element);
  const observer = new MutationObserver((records) => {
    state.mutations += records.length;
    if (dependence || measured.size === 0) return;
    // Such as an icon library, which does its own work beside a script that measures.
    const isUnrelated = timerSetters?.length && !timerSetters.some((script) => measurers.has(script));
    if (!isUnrelated || records.some(restylesMeasured)) depend('writes after measuring');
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
    const listensToScroll =
      state.listensToScroll || Boolean(window.onscroll || document.onscroll || document.querySelector('[onscroll]'));
    return { ...state, listensToScroll, sizeDependence, mediaQueries: [...mediaQueries] };
  };
  Object.defineProperty(window, Symbol.for('fidelity.sensors'), { value: report });
  const pause = (value: boolean): void => {
    isPaused = value;
  };
  Object.defineProperty(window, Symbol.for('fidelity.pauseSensors'), { value: pause });
}

export function pauseSensors(isPaused: boolean): void {
  (window as unknown as Record<symbol, CallableFunction | undefined>)[Symbol.for('fidelity.pauseSensors')]?.(isPaused);
}

export function readSensors(): SensorReport {
  const report = (window as unknown as Record<symbol, (() => SensorReport) | undefined>)[
    Symbol.for('fidelity.sensors')
  ];
  return (
    report?.() ?? {
      mutations: 0,
      drawsUnseen: false,
      listensToScroll: false,
      readsPositions: false,
      observesNarrowly: false,
      mediaQueries: [],
    }
  );
}
