import { areaOf } from '../../harness/model/boxes.js';
import type { Box } from '../../harness/model/geometry.js';
import { type ShownPicture, takeInventory } from './in-page/inventory.js';
import { decodePath, SITE_ORIGIN } from './site.js';
import type { Tab } from './tab.js';

export const CODE_FILE = /\.(x?html?|css|m?js)$/i;
/** Frameworks put SVG icons into their CSS as data URLs. Each is this short, and together they cover this share of a view. */
const ICONS = { characters: 2000, share: 0.1 };

/** Whether all pictures that a page shows are icons, or files of its site that are not named like code. */
export async function showsOnlyPictureFiles(tab: Tab, area: Box): Promise<boolean> {
  const { url, pictures } = await tab.run('isolated', takeInventory, { index: 0 });
  const isFile = (each: string): boolean =>
    each.startsWith(`${SITE_ORIGIN}/`) && !CODE_FILE.test(decodePath(new URL(each).pathname).replace(/\/$/, '.html'));
  const isIcon = ({ url: each }: ShownPicture): boolean =>
    each.startsWith('data:image/svg+xml,') && each.length <= ICONS.characters && !decodePath(each).includes('data:', 5);
  return (
    url === tab.url &&
    tab.childrenOf(tab.mainFrameId).length === 0 &&
    pictures.every(
      (each) => (each.how === 'image' || each.how === 'background') && (isFile(each.url) || isIcon(each)),
    ) &&
    pictures.filter(isIcon).reduce((sum, icon) => sum + areaOf(icon), 0) <= ICONS.share * areaOf(area)
  );
}
