import type { Tab } from './tab.js';

export interface FontRule {
  family: string;
  urls: string[];
  /** Such as `font-weight: 700`. */
  face: string[];
  /** The URL of its stylesheet, or of the page. */
  sheet: string;
}

/** The page's `@font-face` rules. Scripts cannot read those of another origin, so the browser is asked for the text. */
export async function readFontRules(tab: Tab): Promise<FontRule[]> {
  const [{ parse }, { default: parseValue }] = await Promise.all([import('postcss'), import('postcss-value-parser')]);
  const rules: FontRule[] = [];
  for (const { styleSheetId, sourceURL } of [...tab.sheets.values()]) {
    const { text } = await tab.session.send('CSS.getStyleSheetText', { styleSheetId }).catch(() => ({ text: '' }));
    const sheet = URL.canParse(sourceURL) && !sourceURL.startsWith('data:') ? sourceURL : tab.url;
    // Rule by rule, since browsers read past mistakes that the parser refuses.
    for (const [source] of text.replace(/\/\*.*?\*\//gs, '').matchAll(/@font-face\s*\{[^}]*\}/gi)) {
      const rule: FontRule = { family: '', urls: [], face: [], sheet };
      try {
        parse(source).walkDecls(({ prop, value }) => {
          if (prop.toLowerCase() === 'font-family') rule.family = value.replace(/^["']|["']$/g, '');
          if (/^(font-(weight|style|stretch)|unicode-range)$/i.test(prop)) rule.face.push(`${prop}: ${value}`);
          if (prop.toLowerCase() !== 'src') return;
          parseValue(value).walk((node) => {
            const url = node.type === 'function' && node.value.toLowerCase() === 'url' && node.nodes[0]?.value;
            if (url && URL.canParse(url, sheet)) rule.urls.push(new URL(url, sheet).href.replace(/#.*/, ''));
          });
        });
        rules.push(rule);
      } catch {
        // Its failure is still reported, by its URL alone.
      }
    }
  }
  return rules;
}
