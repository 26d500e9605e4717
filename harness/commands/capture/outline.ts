import type { OutlineItem } from '../../model/outline.js';
import { oneLine } from '../../system/text.js';

const TITLES: Record<OutlineItem['role'], string> = {
  heading: 'Headings',
  link: 'Links',
  button: 'Buttons',
  field: 'Form fields',
  image: 'Images with a description',
};

/** The items of all screenshots by role, each name once. Indented, so that the page's words stay text in Markdown. */
export function outlineFile(items: OutlineItem[]): string {
  const sections = Object.entries(TITLES).flatMap(([role, title]) => {
    const own = items.filter((item) => item.role === role);
    const lines = new Set(
      own.map(({ name, level }) => `    ${level ? `h${level}: ` : ''}${oneLine(name) || '(no name)'}`),
    );
    return lines.size > 0 ? [`${title}:`, [...lines].join('\n')] : [];
  });
  return `${sections.join('\n\n')}\n`;
}
