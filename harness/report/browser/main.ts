import { button, byId, data, el, fill } from './dom.js';
import { type Panel, panelsOfRun } from './panels.js';
import { focusCard, layOutSheet, onSheetKey, shownViews, startSheet } from './sheet.js';
import { onViewerKey, openView, showView, startViewer, viewer } from './viewer.js';

const panels = panelsOfRun();
const keysDialog = byId<HTMLDialogElement>('keys');
let openPanel = panels[0];

function drawHeader(): void {
  document.title = `Fidelity: ${data.verdict.toLowerCase()}`;
  fill(byId('verdict'), data.verdict).className = `chip ${data.status}`;
  fill(byId('closing'), data.closing);
  fill(byId('facts'), data.facts.join(' · '));
  fill(byId('banners'), ...data.banners.map((text) => el('p', 'text', text)));
  const tab = (panel: Panel): HTMLElement =>
    button(
      '',
      () => showPanel(panel),
      panel.name,
      panel.count !== undefined && el('small', '', ` ${panel.count.toLocaleString('en-US')}`),
    );
  fill(byId('tabs'), ...panels.map(tab));
}

function showPanel(panel: Panel): void {
  openPanel = panel;
  for (const [index, tab] of [...byId('tabs').children].entries()) tab.ariaPressed = String(panels[index] === panel);
  byId('filters').hidden = !panel.filtered;
  byId('views').hidden = panel.draw !== undefined;
  fill(byId('panel'), ...(panel.draw?.() ?? [])).hidden = panel.draw === undefined;
  layOutSheet();
}

function toggleTheme(): void {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
}

/** The address names the open view, so that it can be shared, and the back button works. */
function followAddress(): void {
  const address = new URLSearchParams(location.hash.slice(1));
  const view = data.views.find(({ id }) => id === address.get('view'));
  if (view) showView(view, Number(address.get('region')) - 1);
  else viewer.close();
}

function onViewerClosed(): void {
  if (viewer.open) return;
  history.replaceState(null, '', '#');
  const place = openView ? shownViews.indexOf(openView) : -1;
  if (!openPanel.draw && place >= 0) focusCard(place);
}

/** Whether the key was used. */
function onKey({ key, shiftKey, target }: KeyboardEvent): boolean {
  if (target === byId('search')) {
    if (key !== 'Enter' && key !== 'ArrowDown') return false;
    focusCard(0);
    return true;
  }
  const usesArrows = target instanceof HTMLInputElement && key.startsWith('Arrow');
  if (usesArrows || target instanceof HTMLSelectElement || keysDialog.open) return false;
  if (key === 't') toggleTheme();
  else if (key === '?') keysDialog.showModal();
  else if (viewer.open) return onViewerKey(key, shiftKey);
  else if (key !== '/') return onSheetKey(key);
  else {
    if (!openPanel.filtered) showPanel(panels[0]);
    byId('search').focus();
  }
  return true;
}

drawHeader();
startSheet(() => showPanel(openPanel));
startViewer();
showPanel(openPanel);
byId('theme').onclick = toggleTheme;
byId('show-keys').onclick = () => keysDialog.showModal();
viewer.addEventListener('close', onViewerClosed);
addEventListener('hashchange', followAddress);
addEventListener('keydown', (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey && onKey(event)) event.preventDefault();
});
followAddress();
