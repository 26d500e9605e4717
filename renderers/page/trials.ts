import type { PageTrials, TryOut } from '../../harness/model/trials.js';
import { definedFamilies, drawPictures, fitText } from './in-page/rivals.js';
import { labOf } from './styles/index.js';
import type { Tab } from './tab.js';

type Answers = {
  [K in keyof PageTrials]: (...question: Parameters<PageTrials[K]>) => Promise<ReturnType<PageTrials[K]>>;
};

/** For the nodes that `readStyles` read last. */
export function trialsIn(tab: Tab): TryOut {
  const answers: Answers = {
    layout: labOf(tab, (work) => work()).measure,
    families: () => tab.run('isolated', definedFamilies),
    text: (...question) => tab.run('isolated', fitText, ...question),
    pictures: (...question) => tab.run('isolated', drawPictures, ...question),
  };
  return (name, ...question) => answers[name](...question);
}
