// What PptxGenJS cannot write: gradients, groups, and the same bytes on every run.
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

const SHAPE = /<p:(sp|pic)>.*?<\/p:\1>/gs;

/** Shapes named "gradient FROM TO DEGREES" get that fill, and neighbours named "group NAME DEGREES" become a group. */
export function finish(bytes) {
  const parts = unzipSync(bytes, { filter: ({ name }) => !name.endsWith('/') });
  for (const [name, content] of Object.entries(parts)) {
    const edit = (change) => strToU8(change(strFromU8(content)));
    if (name.endsWith('.xlsx')) parts[name] = finish(content);
    if (name === 'docProps/core.xml')
      parts[name] = edit((xml) => xml.replace(/\d{4}-[\d-]+T[\d:.]+Z/g, '2025-01-01T00:00:00Z'));
    // PptxGenJS names Arial in some labels, whatever it is told.
    if (/^ppt\/charts\/chart/.test(name)) parts[name] = edit((xml) => xml.replaceAll('"Arial"', '"Corpus Sans"'));
    if (/^ppt\/slides\/slide/.test(name)) parts[name] = edit((xml) => withGroups(xml.replace(SHAPE, withGradient)));
  }
  return zipSync(parts, { level: 9, mtime: new Date(2025, 0, 1) });
}

function withGradient(shape) {
  const [, from, to, degrees] = /name="gradient (\w+) (\w+) (\d+)"/.exec(shape) ?? [];
  if (!from) return shape;
  const stops = [from, to].map((colour, end) => `<a:gs pos="${end * 100_000}"><a:srgbClr val="${colour}"/></a:gs>`);
  const fill = `<a:gradFill><a:gsLst>${stops.join('')}</a:gsLst><a:lin ang="${degrees * 60_000}" scaled="0"/></a:gradFill>`;
  return shape.replace(/<a:solidFill>.*?<\/a:solidFill>/s, fill);
}

function withGroups(xml) {
  const shapes = xml.match(SHAPE) ?? [];
  const names = new Set(xml.match(/name="group \w+ -?\d+"/g));
  return [...names].reduce((slide, name, index) => {
    const members = shapes.filter((shape) => shape.includes(name));
    return slide.replace(members.join(''), () => group(members, name, 900 + index));
  }, xml);
}

/** Its children's coordinates are twice the slide's, so a converter has to apply the group's transform. */
function group(members, name, id) {
  const place = /<a:off x="(\d+)" y="(\d+)"\/><a:ext cx="(\d+)" cy="(\d+)"\/>/;
  const boxes = members.map((shape) => place.exec(shape).slice(1).map(Number));
  const start = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const size = [0, 1].map((axis) => Math.max(...boxes.map((box) => box[axis] + box[axis + 2])) - start[axis]);
  const placed = (box, factor, off = 'off', ext = 'ext') => {
    const [x, y, cx, cy] = box.map((value) => value * factor);
    return `<a:${off} x="${x}" y="${y}"/><a:${ext} cx="${cx}" cy="${cy}"/>`;
  };
  const whole = [...start, ...size];
  const turn = Number(/(-?\d+)"$/.exec(name)[1]) * 60_000;
  return `<p:grpSp><p:nvGrpSpPr><p:cNvPr id="${id}" ${name}/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr><a:xfrm rot="${turn}">${placed(whole, 1)}${placed(whole, 2, 'chOff', 'chExt')}</a:xfrm></p:grpSpPr>${members.map((shape, index) => shape.replace(place, placed(boxes[index], 2))).join('')}</p:grpSp>`;
}
