import { address, followAddress, go, leaveView, NO_VIEW, record } from './address.js';
import { button, byId, data, el, fill } from './dom.js';
import { type Panel, panelsOfRun } from './panels.js';
import { applyFilters, focusCard, layOutSheet, onSheetKey, shownViews, startSheet } from './sheet.js';
import { restoreTheme, toggleTheme } from './theme.js';
import { closeViewer, onViewerKey, openView, showView, startViewer, viewer } from './viewer.js';

const panels = panelsOfRun();
const keysDialog = byId<HTMLDialogElement>('keys');
let openPanel: Panel | undefined;

function tabOf(panel: Panel): string {
  return panel.name.toLowerCase();
}

function drawHeader(): void {
  document.title = `Fidelity: ${data.verdict.toLowerCase()}`;
  fill(byId('verdict'), data.verdict).className = `chip ${data.status}`;
  fill(byId('closing'), data.closing);
  fill(byId('mean'), data.mean);
  fill(byId('facts'), data.facts.join(' · '));
  fill(byId('banners'), ...data.banners.map((text) => el('p', 'text', text)));
  const tab = (panel: Panel): HTMLElement =>
    button(
      '',
      () => panel !== openPanel && go({ tab: tabOf(panel) }),
      panel.name,
      panel.count !== undefined && el('small', '', ` ${panel.count.toLocaleString('en-US')}`),
    );
  fill(byId('tabs'), ...panels.map(tab));
}

function showPanel(panel: Panel): void {
  openPanel = panel;
  for (const [index, tab] of [...byId('tabs').children].entries()) tab.ariaPressed = String(panels[index] === panel);
  Object.assign(byId('filters'), { hidden: !panel.filters, className: panel.filters ?? '' });
  byId('views').hidden = panel.draw !== undefined;
  fill(byId('panel'), ...(panel.draw?.() ?? [])).hidden = panel.draw === undefined;
  layOutSheet();
  scrollTo(0, 0);
}

/** The address holds the tab, the filters and the open view, so that links, reloads and the back button work. */
function showAddress(): void {
  const { tab, view: id } = address();
  const panel = panels.find((each) => tabOf(each) === tab) ?? panels[0];
  if (applyFilters() || panel !== openPanel) showPanel(panel);
  const view = data.views.find((each) => each.id === id);
  const isGone = id !== undefined && !view;
  fill(byId('gone'), isGone && `The link leads to ${id}, which is not in this report.`).hidden = !isGone;
  if (isGone) record(NO_VIEW);
  if (view) showView(view);
  else if (openView) {
    const place = shownViews.indexOf(openView);
    closeViewer();
    if (!panel.draw && place >= 0) focusCard(place);
  }
}

/** Whether the key was used. */
function onKey({ key, shiftKey, target }: KeyboardEvent): boolean {
  if (target === byId('search')) {
    if (key !== 'Enter' && key !== 'ArrowDown') return false;
    if (openPanel?.draw) byId('panel').querySelector<HTMLElement>('a, summary')?.focus();
    else focusCard(0);
    return true;
  }
  const usesArrows = target instanceof HTMLInputElement && key.startsWith('Arrow');
  if (usesArrows || target instanceof HTMLSelectElement || keysDialog.open) return false;
  if (key === 't') toggleTheme();
  else if (key === '?') keysDialog.showModal();
  else if (viewer.open) return onViewerKey(key, shiftKey);
  else if (key !== '/') return onSheetKey(key);
  else {
    if (!openPanel?.filters) go({ tab: 'views' });
    byId('search').focus();
  }
  return true;
}

history.scrollRestoration = 'manual';
restoreTheme();
drawHeader();
startSheet(showAddress);
startViewer();
byId('theme').onclick = toggleTheme;
byId('show-keys').onclick = () => keysDialog.showModal();
// Esc closes the dialog by itself, and the address must follow.
viewer.addEventListener('close', () => !viewer.open && openView && leaveView());
addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (onKey(event)) event.preventDefault();
});
followAddress(showAddress);
