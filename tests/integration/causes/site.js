import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../helpers/project.js';

const CSS = `@font-face { font-family: Text; src: url(regular.ttf) }
@font-face { font-family: Text; font-weight: 700; src: url(bold.ttf) }
:root { --accent: #1a5fb4; --space: 24px }
body { margin: 0; font: 1rem/1.5 Text; color: #222 }
header { padding: 48px 0; background: var(--accent); color: #fff }
.wrap { max-width: 720px; margin: 0 auto; padding: 0 16px }
h1 { margin: 0; font-size: 2rem; line-height: 1.25 }
h2 { margin: 40px 0 16px; font-size: 1.5rem }
.lead { margin: 0; font-weight: 400 }
.note { color: #6c757d; letter-spacing: 0 }
.cards { display: grid; gap: var(--space) }
.card { padding: 20px; background: #eef1f5 }
@media (min-width: 600px) {
  .cards { grid-template-columns: repeat(3, 1fr) }
  h1 { font-size: 3rem }
}
`;

const BODY = `<header><div class="wrap"><h1>Morning tides</h1></div></header>
<main class="wrap">
<h2>Before sailing</h2>
<p class="lead">Check the forecast twice, tell someone ashore where you are going, and carry enough water for
everybody. Currents around the northern point turn quickly whenever fresh wind blows against them.</p>
<h2>Three harbours</h2>
<div class="cards"><div class="card">Sheltered anchorage</div><div class="card">Visitor pontoon</div>
<div class="card">Drying moorings</div></div>
<p class="note">Depths were surveyed during autumn</p>
</main>`;

/** The files of a page in `folder`, with these replacements made in its CSS. */
export function site(folder, changes = [], { inline = false, saved = (text) => text } = {}) {
  const css = changes.reduce((text, [right, wrong]) => {
    if (!text.includes(right)) throw new Error(`The CSS has no "${right}".`);
    return text.replace(right, wrong);
  }, CSS);
  const head = inline ? `<style>\n${css}</style>` : '<link rel="stylesheet" href="css é.css">';
  return {
    [`${folder}/index.html`]: saved(`<!doctype html>\n<meta charset="utf-8">${head}\n${BODY}\n`),
    ...(!inline && { [`${folder}/css é.css`]: saved(css) }),
    [`${folder}/regular.ttf`]: readFileSync(join(ROOT, 'fonts/CorpusSans-Regular.ttf')),
    [`${folder}/bold.ttf`]: readFileSync(join(ROOT, 'fonts/CorpusSans-Bold.ttf')),
  };
}
