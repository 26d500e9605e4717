// LibreOffice routes a connector anew, between connection sites of its own. As a plain shape, it runs as the file says.
import { attribute, child, children, descendants, replaceElement } from '../archive.js';
import type { DeckRepair } from './copy.js';

export const keepConnectorRoutes: DeckRepair = ({ root }) => {
  const routed = descendants(root, 'cxnSp').filter(
    (connector) =>
      /^(bent|curved)/.test(attribute(child(connector, 'spPr', 'prstGeom'), 'prst') ?? '') ||
      ['stCxn', 'endCxn'].some((end) => descendants(connector, end).length > 0),
  );
  for (const connector of routed) {
    const identity = child(connector, 'nvCxnSpPr');
    if (identity) replaceElement(identity, 'nvSpPr', children(identity, 'cNvPr'));
    replaceElement(connector, 'sp', children(connector));
  }
  return routed.length > 0;
};
