import { expect, test, vi } from 'vitest';
import { RenderingCache } from '#harness/run/cache/renderings.js';
import { CacheStore } from '#harness/run/cache/store.js';
import { pictureOfPng } from '#renderers/picture.js';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';

const word = { x: 1, y: 2, width: 3, height: 4, text: 'word' };
const texts = [{ ...word, words: [word] }];

test.each(['texts', 'layout'])('once its %s had been read, a page is not drawn again for its texts', async (read) => {
  const picture = pictureOfPng(await blocksPng(), 1);
  const layout = async () => ({ elements: [], texts });
  const live = vi.fn(async () => ({ picture, loaded: {}, isCut: true, layout, texts: async () => texts }));
  const folder = folderWith();
  const rendering = () => new RenderingCache(new CacheStore(folder), 'here').rendering('page', live, false);
  await (await rendering())[read]();
  const kept = await rendering();
  expect([await kept.texts(), kept.isCut, live.mock.calls.length]).toEqual([texts, true, 1]);
  expect((await kept.layout()).texts).toEqual(texts);
});
