// The colour that a DrawingML colour resolves to on a slide.

import { clamp } from '../../../harness/model/boxes.js';
import { hexOf, parseColour, type Rgb } from '../../../harness/model/colours.js';
import { attribute, child, children, type Element } from '../archive.js';
import { fractionOf, type SlideParts } from '../pptx-parts.js';

/** Tints and shades are mixed in linear light. */
const GAMMA = 2.2;

interface Colour {
  rgb: Rgb;
  alpha: number;
}

export const isColour = ({ localName }: Element): boolean =>
  /^(srgb|scrgb|scheme|sys|prst|hsl)Clr$/.test(localName ?? '');

/** Undefined where it cannot be worked out. `reference` holds the colour that a theme's style stands in for. */
export function colourText(colour: Element | undefined, parts: SlideParts, reference?: Element): string | undefined {
  const resolved = colourOf(colour, parts, reference);
  if (!resolved) return undefined;
  return hexOf(resolved.rgb) + (resolved.alpha < 1 ? `, ${Math.round(100 * resolved.alpha)}% opaque` : '');
}

function colourOf(colour: Element | undefined, parts: SlideParts, reference?: Element): Colour | undefined {
  const name = attribute(colour, 'val') ?? '';
  const base =
    colour?.localName !== 'schemeClr'
      ? plain(colour)
      : name === 'phClr'
        ? colourOf(children(reference)[0], parts)
        : plain(themeColour(name, parts));
  return children(colour).reduce((now: Colour | undefined, change) => now && changed(now, change), base);
}

function plain(colour: Element | undefined): Colour | undefined {
  return parseColour(`#${attribute(colour, colour?.localName === 'sysClr' ? 'lastClr' : 'val')}`);
}

export function themeColour(name: string, { slide, layout, master, theme }: SlideParts): Element | undefined {
  const map =
    [slide, layout].map((part) => child(part?.root, 'clrMapOvr', 'overrideClrMapping')).find(Boolean) ??
    child(master?.root, 'clrMap');
  return children(child(theme?.root, 'themeElements', 'clrScheme', attribute(map, name) ?? name))[0];
}

function changed({ rgb, alpha }: Colour, change: Element): Colour | undefined {
  const by = fractionOf(change, 'val');
  const inLight = (mix: (light: number) => number): Colour => ({
    rgb: rgb.map((level) => 255 * mix((level / 255) ** GAMMA) ** (1 / GAMMA)) as Rgb,
    alpha,
  });
  switch (change.localName) {
    case 'alpha':
      return { rgb, alpha: by };
    case 'shade':
      return inLight((light) => light * by);
    case 'tint':
      return inLight((light) => 1 - (1 - light) * by);
    case 'lumMod':
      return { rgb: inHsl(rgb, 1, (lightness) => lightness * by), alpha };
    case 'lumOff':
      return { rgb: inHsl(rgb, 1, (lightness) => lightness + by), alpha };
    case 'satMod':
      return { rgb: inHsl(rgb, by, (lightness) => lightness), alpha };
    default:
      return undefined;
  }
}

/** At one hue, each channel keeps its place between the lowest and the highest. */
function inHsl(rgb: Rgb, saturationFactor: number, lighten: (lightness: number) => number): Rgb {
  const [low, high] = [Math.min(...rgb) / 255, Math.max(...rgb) / 255];
  const widestAt = (lightness: number): number => 1 - Math.abs(2 * lightness - 1);
  const lightness = clamp(lighten((low + high) / 2), 0, 1);
  if (high === low) return rgb.map(() => 255 * lightness) as Rgb;
  const range = Math.min(1, (saturationFactor * (high - low)) / widestAt((low + high) / 2)) * widestAt(lightness);
  return rgb.map((level) => 255 * (lightness + range * ((level / 255 - low) / (high - low) - 0.5))) as Rgb;
}
