import type { Box } from './geometry.js';

export const OUTLINE_ROLES = ['heading', 'link', 'button', 'field', 'image'] as const;

/** What a screen reader or a keyboard finds in a page, in px of its picture. */
export interface OutlineItem extends Box {
  role: (typeof OUTLINE_ROLES)[number];
  /** Its accessible name. An image is listed only if it has one. */
  name: string;
  /** Of a heading. */
  level?: number;
}

/** How a candidate's outline holds up against its original's. */
export interface Semantics {
  /** How many items the original has. */
  count: number;
  /** Those that the candidate lacks. At most 200. */
  lacking: OutlineItem[];
}
