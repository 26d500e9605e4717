// LibreOffice leaves out an equation, and often its whole shape. PowerPoint saves a picture of the shape beside it.
// Without that, Math draws an equation that stands alone, and any other becomes a line of text.
import {
  ancestors,
  child,
  children,
  descendants,
  type Element,
  firstAttribute,
  fragment,
  removeElement,
} from '../archive.js';
import { equationsIn, plainEquation, savedPictureIn } from '../pptx-math.js';
import type { DeckRepair } from './copy.js';

export const drawEquations: DeckRepair = ({ root }, _, { hasMath }) => {
  if (equationsIn(root).length === 0) return false;
  for (const alternatives of descendants(root, 'AlternateContent')) {
    const choice = children(alternatives, 'Choice').find((each) => equationsIn(each).length > 0);
    if (!choice) continue;
    for (const content of children(savedPictureIn(alternatives) ?? choice)) {
      alternatives.parentNode?.insertBefore(content, alternatives);
    }
    removeElement(alternatives);
  }
  for (const paragraph of descendants(root, 'p')) {
    if (hasMath && holdsOneEquationOnly(ancestors(paragraph)[1])) continue;
    for (const math of children(paragraph, 'm')) paragraph.replaceChild(plainRun(math), math);
  }
  return true;
};

function holdsOneEquationOnly(shape: Element): boolean {
  const hasText = descendants(shape, 'p').some(
    (paragraph) => descendants(paragraph, 't').length > descendants(equationsIn(paragraph)[0], 't').length,
  );
  return shape.localName === 'sp' && equationsIn(shape).length === 1 && !hasText;
}

/** It keeps the equation's size and colour, but not its font, which few machines have. */
function plainRun(math: Element): Element {
  const run = fragment(math, '<a:r><a:rPr/><a:t/></a:r>');
  const [style, text] = children(run);
  const given = descendants(math, 'rPr');
  const size = firstAttribute(given, 'sz');
  const colour = given.map((each) => child(each, 'solidFill')).find(Boolean);
  if (size) style.setAttribute('sz', size);
  if (colour) style.appendChild(colour);
  text.textContent = equationsIn(math).map(plainEquation).join(' ');
  return run;
}
