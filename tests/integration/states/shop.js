// One page with a menu, a dialog, tabs, a form, hover styles, a fixed header and a dark theme.

const FILLER = Array.from(
  { length: 24 },
  (_, at) => `<p>Crossing ${at + 1} leaves pier ${at % 7} at ${at + 6} o'clock.`,
).join('');

const CSS = `
body { margin: 0; padding: 56px 16px 16px; font: 16px/24px Arial; color: #222; background: #fff }
header { position: fixed; inset: 0 0 auto; z-index: 1; display: flex; justify-content: space-between; padding: 8px 16px; background: #14406b; color: #fff }
button { font: inherit; padding: 4px 12px; border: 0; background: #dfe8f2; color: #14406b }
#links { margin: 0; padding: 8px 24px; background: #eef3f8 }
.book { display: inline-block; padding: 8px 16px; background: #6c2bd9; color: #fff; text-decoration: none }
.book:hover { background: #5521b5 }
.foot { color: #555 } .foot:hover { color: #c2410c }
[role=tab][aria-selected=true] { background: #14406b; color: #fff }
.error { color: #c00; margin: 0 }
dialog { width: 220px }
@media (min-width: 700px) { #burger { display: none } }
@media (prefers-color-scheme: dark) { body { background: #15181c; color: #e5e5e5 } .foot { color: #aaa } }`;

const SCRIPT = `
burger.onclick = () => { links.hidden = !links.hidden; burger.ariaExpanded = !links.hidden };
terms.onclick = () => note.showModal();
for (const tab of [day, night]) tab.onclick = () => {
  for (const each of [day, night]) each.ariaSelected = each === tab;
  fares.textContent = tab === day ? 'Day tickets cost 12 euros' : 'Night tickets cost 18 euros';
};
form.onsubmit = (event) => { event.preventDefault(); problem.textContent = mail.value.includes('@') ? '' : 'Enter a valid address' };`;

/** `edits` are pairs of a text and what replaces it. */
export function shop(css = '', ...edits) {
  const page = `<!doctype html><meta name=viewport content="width=device-width"><style>${CSS}${css}</style>
<header><b>Harbour Ferries</b><button id=burger aria-expanded=false aria-label="Open main menu">☰</button></header>
<ul id=links hidden><li><a href=/times>Timetable</a><li><a href=/fares>Fares and passes</a><li><a href=/help>Lost property</a></ul>
<h1>Boats every hour</h1><p><a class=book href=/book>Book a crossing</a> <button id=terms aria-haspopup=dialog>Terms</button>
<div role=tablist><button role=tab id=day aria-selected=true>Day</button> <button role=tab id=night aria-selected=false>Night</button></div>
<p id=fares>Day tickets cost 12 euros</p>
<form id=form><label>Email <input id=mail></label> <button>Subscribe</button><p class=error id=problem></p></form>
${FILLER}<footer><a class=foot href=/about>About the harbour</a></footer>
<dialog id=note><h2>Terms of travel</h2><p>Dogs ride free of charge.</p></dialog><script>${SCRIPT}</script>`;
  return edits.reduce((text, [from, to]) => {
    if (!text.includes(from)) throw new Error(`The page has no "${from}".`);
    return text.replace(from, to);
  }, page);
}

export const STATES = {
  menu: { steps: [{ click: 'role=button[name="Open main menu"]' }] },
  dialog: { steps: [{ click: 'role=button[name="Terms"]' }] },
  tabs: { steps: [{ click: 'role=tab[name="Night"]' }] },
  error: { steps: [{ fill: 'role=textbox[name="Email"]', value: 'nobody' }, { press: 'Enter' }] },
  dark: { colorScheme: 'dark' },
  hover: { steps: [{ hover: 'text=Book a crossing' }] },
  footer: { steps: [{ hover: 'text=About the harbour' }] },
  scrolled: { steps: [{ scroll: 300 }] },
};

/** Faults at rest, of the kinds that a draft has. */
export const SLOPPY =
  'h1 { font-size: 38px; margin: 30px 0 } .book { padding: 9px 21px } footer { margin-left: 30px } p { margin: 18px 0 } .error { margin: 0 }';
