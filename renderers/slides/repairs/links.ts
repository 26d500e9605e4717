// LibreOffice makes a hyperlink one field, which does not wrap as text does. So it gets text that looks like a link.
import { ancestors, attribute, descendants, fragment, removeElement } from '../archive.js';
import { fillIn } from '../pptx-paint.js';
import type { DeckRepair } from './copy.js';

export const wrapLinks: DeckRepair = ({ root }) => {
  const links = descendants(root, 'hlinkClick').filter(
    (link) => link.parentNode?.localName === 'rPr' && (attribute(link, 'id') || attribute(link, 'action')),
  );
  for (const link of links) {
    const [style] = ancestors(link);
    if (!style.hasAttribute('u')) style.setAttribute('u', 'sng');
    // The theme's colour for links wins over the run's own, unless the link says otherwise.
    if (attribute(descendants(link, 'hlinkClr')[0], 'val') !== 'tx') {
      const own = fillIn(style);
      if (own) removeElement(own);
      style.insertBefore(fragment(style, '<a:solidFill><a:schemeClr val="hlink"/></a:solidFill>'), link);
    }
    removeElement(link);
  }
  return links.length > 0;
};
