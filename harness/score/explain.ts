import { hintFor } from './hints.js';
import type { Layout, Region } from './types.js';

/** Names the candidate's element in each region's hint. */
export function explainRegions(regions: Region[], layouts: { original?: Layout; candidate?: Layout }): Region[] {
  return regions.map((region) => {
    const [x, y] = [region.x + region.width / 2, region.y + region.height / 2];
    const selector = layouts.candidate?.elements.findLast(
      (e) => e.x <= x && x <= e.x + e.width && e.y <= y && y <= e.y + e.height,
    )?.selector;
    return selector ? { ...region, selector, hint: hintFor(region, selector) } : region;
  });
}
