// The name of a view of a page, and of its screenshot: its width, then any state, then any scale. As in `390+menu@2x`.

/** Below this, a number in a file's name is a slide's, not a width. */
const LEAST_WIDTH = 200;
const NAME = /^(\d+)(?:\+([\p{L}\p{N}][\p{L}\p{N}_-]*))?(@\d+(?:\.\d+)?x)?$/iu;

export function widthInName(name: string): number | undefined {
  const width = Number(NAME.exec(name)?.[1]);
  return width >= LEAST_WIDTH ? width : undefined;
}

export function stateInName(name: string): string | undefined {
  return NAME.exec(name)?.[2];
}

export function nameAtRest(name: string): string {
  return name.replace(NAME, '$1$3');
}

export function nameOfView(width: number, state?: string, scale = 1): string {
  return `${width}${state === undefined ? '' : `+${state}`}${scale === 1 ? '' : `@${scale}x`}`;
}
