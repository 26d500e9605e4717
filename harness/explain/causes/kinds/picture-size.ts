import { idOf } from '../../css/cascade.js';
import type { PageEvidence } from '../evidence.js';
import { type Detector, partsInside, propertyFinding, sentence, setOn } from '../finding.js';

/** Of a picture that sets its own size. It comes before the boxes around it, since it moves them. */
export const ownPictureSize = sizeOfPictures(false);
/** Of a picture that fills its container, where nothing was found wrong with that. */
export const pictureSize = sizeOfPictures(true);

function sizeOfPictures(ofFilling: boolean): Detector {
  return {
    async find({ evidence, layout }) {
      const { dom, cascade, frames } = evidence;
      const off = [...frames].filter(
        ([node, frame]) => isOff(dom.nodes[node], frame) && fills(evidence, node) === ofFilling,
      );
      const now = off.length > 0 ? await layout.now() : undefined;
      return off.flatMap(([node, frame]) => {
        if (now && !isOff(now.boxOf(node), frame)) return [];
        const [found, wanted] = [dom.nodes[node], frame].map(({ width, height }) => [width, height].map(Math.round));
        const [byWidth, byHeight] = ['width', 'height'].map((name) =>
          cascade.chain(node, name).filter(({ part }) => part.value !== 'auto'),
        );
        const axis = Number(Math.abs(found[0] - wanted[0]) < 2 || (byHeight.length > 0 && byWidth.length === 0));
        const declarations = axis ? [...byHeight, ...byWidth] : [...byWidth, ...byHeight];
        const sizes = { width: `${frame.width}px`, height: `${frame.height}px` };
        return propertyFinding(evidence, ['picture-size', node, axis ? 'height' : 'width'], {
          key: `picture-size|${idOf(declarations[0]) ?? dom.name(node)}|${found}`,
          found: found.map((length) => `${length}px`).join(' '),
          wanted: wanted.map((length) => `${length}px`).join(' '),
          value: ofFilling ? undefined : `${wanted[axis]}px`,
          ...(ofFilling && { target: { node, longhand: axis ? 'height' : 'width' } }),
          declarations,
          trial: setOn([node], {
            ...sizes,
            'box-sizing': 'border-box',
            'max-width': 'none',
            'max-height': 'none',
            flex: 'none',
          }),
          say: sentence('is', `${found.join(' × ')} px, and should be ${wanted.join(' × ')} px`),
          explains: (match, owner) => partsInside(dom, node, owner, match),
        });
      });
    },
  };
}

function isOff(a: { width: number; height: number }, b: typeof a): boolean {
  return (['width', 'height'] as const).some((length) => Math.abs(a[length] - b[length]) >= 1.9 + b[length] / 250);
}

function fills({ dom, cascade }: PageEvidence, node: number): boolean {
  const { parent, width } = dom.nodes[node];
  const room = dom.contentWidth(parent);
  const isHeld =
    dom.style(node)['max-width'] === '100%' &&
    (Math.abs(room - width) < 1 || dom.style(parent).display.includes('grid'));
  const declared = ['width', 'height'].map((name) => cascade.chain(node, name).at(-1)?.part.value ?? 'auto');
  return declared[0].endsWith('%') || (isHeld && width > 100 && declared.every((value) => value === 'auto'));
}
