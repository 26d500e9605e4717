const THEME_KEY = 'fidelity-theme';

/** A browser may refuse storage to a file or a sandboxed page. The choice then lasts until the page is closed. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export function restoreTheme(): void {
  withStorage((storage) => {
    document.documentElement.dataset.theme = storage.getItem(THEME_KEY) ?? '';
  });
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  const theme = isDark ? 'light' : 'dark';
  dataset.theme = theme;
  withStorage((storage) => storage.setItem(THEME_KEY, theme));
}
