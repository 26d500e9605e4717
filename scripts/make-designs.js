// Writes corpus/designs/ and holdout/designs/: responses in the shape of Figma's API, with reference pictures.
// The pictures are drawn by librsvg, not by Figma. Run it on Linux, where sharp takes its fonts from fontconfig.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  column,
  fileOf,
  fill,
  gradient,
  icon,
  node,
  padding,
  row,
  shadow,
  stroke,
  text,
} from './make-designs-nodes.js';
import { svgOf } from './make-designs-svg.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const [INK, GREY, LINE, PALE, WHITE] = ['#0f172a', '#64748b', '#cbd5e1', '#f1f5f9', '#ffffff'];
const [BLUE, VIOLET, GREEN, AMBER] = ['#2563eb', '#7c3aed', '#16a34a', '#f59e0b'];
const TICK = 'M1 8.5L3 6.5L6 9.5L13 2.5L15 4.5L6 13.5Z';
const PIN = 'M12 24L4 12A9 9 0 1 1 20 12ZM12 4A4 4 0 1 0 12 12A4 4 0 1 0 12 4Z';
const CENTRED = { counterAxisAlignItems: 'CENTER' };
const SCREEN = { clipsContent: true, ...fill(WHITE) };

const rule = () => node('RECTANGLE', 'Rule', ['fill', 1], fill(LINE));

function button(label, look, ink = WHITE) {
  const more = { ...CENTRED, cornerRadius: 8, ...look };
  return row('Button', ['fill', 44], more, [text(label, 16, ink, { bold: true, align: 'CENTER' })]);
}

function field(label, value) {
  const look = { ...CENTRED, ...padding(0, 12), ...stroke(LINE), cornerRadius: 6 };
  const input = row('Input', ['fill', 44], look, [text(value, 16, GREY)]);
  return column(label, ['fill', 'hug'], { itemSpacing: 6 }, [text(label, 14, INK, { bold: true }), input]);
}

function bookingApp() {
  const search = column('Search', [360, 560], { ...SCREEN, ...padding(32, 24), itemSpacing: 20 }, [
    icon('Pin', 24, PIN, BLUE),
    text('Find a ferry', 28, INK, { bold: true }),
    text('Crossings run daily from March\nto the end of October.', 16, GREY),
    field('From', 'North harbour'),
    field('To', 'Any island'),
    button('Search', fill(BLUE)),
    button('Timetables & fares', stroke(BLUE, 2), BLUE),
  ]);
  const crossing = ([time, place, price]) =>
    row(
      'Crossing',
      ['fill', 64],
      { ...CENTRED, ...padding(0, 16), ...fill(WHITE), cornerRadius: 10, itemSpacing: 12 },
      [
        text(time, 18, INK, { bold: true, width: 56 }),
        text(place, 16, GREY),
        text(price, 16, GREEN, { bold: true, width: 48, align: 'RIGHT' }),
      ],
    );
  const crossings = [
    ['07:40', 'Seal Rock', '$12'],
    ['10:15', 'Long Island', '$18'],
    ['16:50', 'The Lighthouse', '$9'],
  ];
  const slot = { ...CENTRED, ...stroke(GREY, 2), strokeDashes: [10, 6], cornerRadius: 10 };
  const results = column('Results / Today', [360, 420], { ...SCREEN, ...fill(PALE), ...padding(24), itemSpacing: 12 }, [
    text('3 crossings', 22, INK, { bold: true }),
    ...crossings.map(crossing),
    row('Empty slot', ['fill', 64], slot, [text('Add a return trip', 16, GREY, { align: 'CENTER' })]),
  ]);
  return fileOf('Booking app', [search, results]);
}

function pricingPage() {
  const feature = (words) =>
    row('Feature', ['fill', 'hug'], { ...CENTRED, itemSpacing: 8 }, [
      icon('Tick', 16, TICK, GREEN),
      text(words, 14, INK),
    ]);
  const plan = (name, price, features, look) =>
    column(name, ['fill', 'fill'], { ...fill(WHITE), ...padding(24), ...look, cornerRadius: 12, itemSpacing: 12 }, [
      text(name, 16, GREY, { bold: true }),
      text(price, 36, INK, { bold: true }),
      rule(),
      column('Features', ['fill', 'fill'], { itemSpacing: 8 }, features.map(feature)),
      button('Choose', gradient(BLUE, VIOLET)),
    ]);
  const plans = column('Plans', [960, 520], { ...SCREEN, ...fill(PALE), ...padding(40, 48), itemSpacing: 32 }, [
    text('One price for each team', 32, INK, { bold: true, align: 'CENTER' }),
    row('Cards', ['fill', 'fill'], { itemSpacing: 24 }, [
      plan('Solo', '$0', ['1 project', 'Files < 10 MB'], stroke(LINE)),
      plan('Team', '$24', ['20 projects', 'Files < 1 GB', 'Shared history'], stroke(VIOLET, 2, 'OUTSIDE')),
      plan('Company', '$96', ['Any number of projects', 'Audit log', 'Single sign-on'], stroke(LINE)),
    ]),
  ]);
  // Its shadow makes the export larger than the frame.
  const look = { ...CENTRED, ...fill(INK), ...padding(16), ...shadow(4, 12), itemSpacing: 12 };
  const toast = row('Toast', [320, 'hug'], look, [
    node('ELLIPSE', 'Status', [24, 24], fill(GREEN)),
    column('Words', ['fill', 'hug'], {}, [
      text('Plan changed', 16, WHITE, { bold: true }),
      text('From 1 May', 14, LINE),
    ]),
  ]);
  return fileOf('Pricing page', [plans, toast]);
}

function dashboard() {
  const card = { ...fill(WHITE), ...stroke(LINE), ...padding(16), cornerRadius: 8 };
  const figure = (label, value) =>
    column(label, ['fill', 'fill'], card, [text(label, 14, GREY), text(value, 28, INK, { bold: true })]);
  const bar = (height, index) =>
    node('RECTANGLE', 'Bar', [48, height], {
      ...gradient(index === 4 ? AMBER : BLUE, VIOLET, { x: 0, y: 1 }),
      cornerRadius: 4,
    });
  const bars = { ...card, primaryAxisAlignItems: 'SPACE_BETWEEN', counterAxisAlignItems: 'MAX' };
  const overview = row('Overview', [880, 480], { ...SCREEN, ...fill(PALE) }, [
    column('Menu', [176, 'fill'], { ...fill(INK), ...padding(24), itemSpacing: 16 }, [
      text('Orchard', 20, WHITE, { bold: true }),
      ...['Harvest', 'Storage', 'Orders'].map((entry) => text(entry, 14, LINE)),
    ]),
    column('Main', ['fill', 'fill'], { ...padding(24), itemSpacing: 16 }, [
      row('Figures', ['fill', 92], { itemSpacing: 16 }, [
        figure('Picked', '4,180 kg'),
        figure('Stored', '2,960 kg'),
        figure('Sold', '71%'),
      ]),
      row('Chart', ['fill', 'fill'], bars, [
        ...[90, 140, 120, 190, 250, 170, 110, 60].map(bar),
        { ...text('Crates a week', 16, INK, { bold: true, width: 200 }), at: [16, 16] },
      ]),
    ]),
  ]);
  return fileOf('Dashboard', [overview]);
}

const DESIGNS = [
  ['corpus/designs/booking-app', bookingApp(), 2],
  ['corpus/designs/pricing-page', pricingPage(), 1],
  ['holdout/designs/dashboard', dashboard(), 1],
];

// Only the bundled fonts, so that the pictures do not depend on the machine. Fontconfig reads this as sharp loads.
const scratch = mkdtempSync(join(tmpdir(), 'designs-'));
process.env.FONTCONFIG_FILE = join(scratch, 'fonts.conf');
writeFileSync(
  process.env.FONTCONFIG_FILE,
  `<fontconfig><dir>${join(ROOT, 'fonts')}</dir><cachedir>${scratch}</cachedir></fontconfig>`,
);
const { default: sharp } = await import('sharp');

for (const [name, file, scale] of DESIGNS) {
  const base = join(ROOT, name);
  rmSync(`${base}.reference`, { recursive: true, force: true });
  for (const frame of file.document.children[0].children) {
    const path = join(`${base}.reference`, `${frame.name.replace(' / ', '/')}${scale === 1 ? '' : `@${scale}x`}.png`);
    mkdirSync(dirname(path), { recursive: true });
    await sharp(Buffer.from(svgOf(frame, scale)))
      .png({ compressionLevel: 9 })
      .toFile(path);
  }
  writeFileSync(`${base}.json`, `${JSON.stringify(file)}\n`);
}
rmSync(scratch, { recursive: true });
