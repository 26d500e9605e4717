// Follows a page's content streams, far enough to tell what each painting operator paints with, and where.
import { intersection } from '../../../harness/model/boxes.js';
import type { Box, Point } from '../../../harness/model/geometry.js';
import { IDENTITY, type Matrix, multiply, placedPoint } from '../../affine.js';
import { boxOfPoints } from '../objects.js';
import type { Value } from '../value.js';

/** Past this many operators a page is a map or a plot, and the rest of it gets no features. */
const MAX_OPERATORS = 500_000;
const MAX_DEPTH = 16;
/** A comment, a hex string, a name, a number or operator, or a bracket. */
const TOKEN = /%[^\r\n]*|<[\da-fA-F\s]*>|\/?[^\s\0()<>[\]{}/%]+|[()]/g;
const EVERYWHERE = { x: -1e6, y: -1e6, width: 2e6, height: 2e6 };

/** An entry of the resources, with the name that the content calls it by. */
export interface PdfResource {
  name: string;
  value: Value;
}

interface State {
  matrix: Matrix;
  clip: Box;
  fill?: PdfResource;
  stroke?: PdfResource;
  font?: PdfResource;
  textMode: number;
  /** By key, such as `BM`: the graphics state that last set it. */
  settings: Record<string, PdfResource>;
}

/** What one operator paints, in the page's own space. Of text, `box` is only the point where it starts. */
export interface Painting extends Pick<State, 'fill' | 'stroke' | 'font' | 'textMode' | 'settings'> {
  type: 'path' | 'text' | 'image' | 'shading';
  box: Box;
  /** The image or shading. An inline image has none. */
  object?: PdfResource;
}

export function paintingsOf(page: Value): Painting[] {
  const contents = page.get('Contents');
  const reader = new ContentReader();
  const state = { matrix: IDENTITY, clip: EVERYWHERE, textMode: 0, settings: {} };
  reader.read(
    [contents, ...contents.items].map(({ bytes }) => bytes?.toString('latin1') ?? '').join('\n'),
    page.inherited('Resources'),
    state,
    0,
  );
  return reader.paintings;
}

const matrixOf = ([m00 = 1, m10 = 0, m01 = 0, m11 = 1, m02 = 0, m12 = 0]: number[]): Matrix => ({
  m00,
  m10,
  m01,
  m11,
  m02,
  m12,
});

export function cornersOf([left, bottom, right, top]: number[]): Point[] {
  return [left, right].flatMap((x) => [bottom, top].map((y) => ({ x, y })));
}

/** Each operator with its names and numbers. Strings are passed over. */
function* operationsOf(content: string): Generator<[operator: string, operands: string[]]> {
  const token = new RegExp(TOKEN);
  let operands: string[] = [];
  for (let found = token.exec(content); found; found = token.exec(content)) {
    const [text] = found;
    if (text === '(') token.lastIndex = endOfString(content, token.lastIndex);
    else if (/^[/\d.+-]/.test(text)) operands.push(text);
    else if (!/^([%<)]|true$|false$|null$)/.test(text)) {
      yield [text, operands];
      operands = [];
      if (text !== 'ID') continue;
      const end = /\sEI(?=\s|$)/g;
      end.lastIndex = token.lastIndex;
      token.lastIndex = end.exec(content)?.index ?? content.length;
    }
  }
}

function endOfString(content: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0 && at < content.length; at++) {
    if (content[at] === '\\') at++;
    else depth += Number(content[at] === '(') - Number(content[at] === ')');
  }
  return at;
}

class ContentReader {
  readonly paintings: Painting[] = [];
  private operators = 0;

  read(content: string, resources: Value, outer: State, depth: number): void {
    const saved: State[] = [];
    let [state, path, line, leading, clips] = [{ ...outer }, [] as Point[], IDENTITY, 0, false];
    const placed = (points: Point[]): Point[] => points.map((point) => placedPoint(point, state.matrix));
    const paint = (type: Painting['type'], points: Point[], fields: Partial<Painting> = {}): void => {
      const { fill, stroke, font, textMode, settings, clip } = state;
      const box =
        type === 'text' ? boxOfPoints(points) : points.length > 0 ? intersection(boxOfPoints(points), clip) : clip;
      this.paintings.push({ type, box, fill, stroke, font, textMode, settings, ...fields });
    };
    for (const [operator, operands] of operationsOf(content)) {
      if (++this.operators > MAX_OPERATORS) return;
      const numbers = operands.map(Number).filter(Number.isFinite);
      const resource = (kind: string): PdfResource | undefined => {
        const written = operands.findLast((each) => each.startsWith('/'))?.slice(1);
        const name = written?.replace(/#([\da-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
        return name === undefined ? undefined : { name, value: resources.get(kind).get(name) };
      };
      const moveLine = (x = 0, y = 0): Matrix => multiply(line, matrixOf([1, 0, 0, 1, x, y]));
      if (operator === 'q') saved.push({ ...state });
      else if (operator === 'Q') state = saved.pop() ?? state;
      else if (operator === 'cm') state.matrix = multiply(state.matrix, matrixOf(numbers));
      else if (operator === 'gs') state.settings = withSettings(state.settings, resource('ExtGState'));
      else if (/^(scn?|g|rg|k|cs)$/.test(operator)) state.fill = operator === 'scn' ? resource('Pattern') : undefined;
      else if (/^(SCN?|G|RG|K|CS)$/.test(operator)) state.stroke = operator === 'SCN' ? resource('Pattern') : undefined;
      else if (/^[mlcvy]$/.test(operator))
        for (let at = 1; at < numbers.length; at += 2) path.push(...placed([{ x: numbers[at - 1], y: numbers[at] }]));
      else if (operator === 're')
        path.push(...placed(cornersOf([numbers[0], numbers[1], numbers[0] + numbers[2], numbers[1] + numbers[3]])));
      else if (/^W\*?$/.test(operator)) clips = true;
      else if (/^([SsFn]|[fBb]\*?)$/.test(operator)) {
        const unused = {
          ...(/^[Ss]/.test(operator) && { fill: undefined }),
          ...(/^[Ff]/.test(operator) && { stroke: undefined }),
        };
        if (operator !== 'n' && path.length > 0) paint('path', path, unused);
        if (clips && path.length > 0) state.clip = intersection(state.clip, boxOfPoints(path));
        [path, clips] = [[], false];
      } else if (operator === 'sh')
        paint('shading', [], { object: resource('Shading'), fill: undefined, stroke: undefined });
      else if (operator === 'BT' || operator === 'Tm') line = matrixOf(numbers);
      else if (operator === 'Tf') state.font = resource('Font');
      else if (operator === 'Tr') state.textMode = numbers[0];
      else if (operator === 'TL') leading = numbers[0];
      else if (operator === 'Td' || operator === 'TD')
        [line, leading] = [moveLine(...numbers), operator === 'TD' ? -numbers[1] : leading];
      else if (/^(T[jJ*]|['"])$/.test(operator)) {
        if (!/^T[jJ]/.test(operator)) line = moveLine(0, -leading);
        if (operator !== 'T*') paint('text', placed([{ x: line.m02, y: line.m12 }]), { stroke: undefined });
      } else if (operator === 'Do' || operator === 'ID') {
        const object = operator === 'Do' ? resource('XObject') : undefined;
        if (object?.value.get('Subtype').name === 'Form') this.readForm(object.value, resources, state, depth);
        else paint('image', placed(cornersOf([0, 0, 1, 1])), { object, fill: undefined, stroke: undefined });
      }
    }
  }

  private readForm(form: Value, resources: Value, state: State, depth: number): void {
    if (depth >= MAX_DEPTH) return;
    const matrix = multiply(state.matrix, matrixOf(form.get('Matrix').numbers));
    const corners = cornersOf(form.get('BBox').numbers).map((corner) => placedPoint(corner, matrix));
    const clip = form.get('BBox').numbers.length === 4 ? intersection(state.clip, boxOfPoints(corners)) : state.clip;
    // What is set around a group applies to it as a whole, whatever its content sets.
    const around = form.get('Group').exists
      ? Object.entries(state.settings).map(([key, each]) => [`group ${key}`, each])
      : [];
    const inner = { ...state, matrix, clip, settings: { ...state.settings, ...Object.fromEntries(around) } };
    const own = form.get('Resources');
    this.read(form.bytes?.toString('latin1') ?? '', own.exists ? own : resources, inner, depth + 1);
  }
}

function withSettings(settings: State['settings'], resource?: PdfResource): State['settings'] {
  return resource
    ? { ...settings, ...Object.fromEntries(resource.value.keys.map((key) => [key, resource])) }
    : settings;
}
