import { describe, expect, test } from 'vitest';
import { openSource, sourceAt } from '#renderers/kinds.js';
import {
  BLUE,
  GREEN,
  host,
  html,
  optionsWith,
  pageWith,
  RED,
  render,
  renderAt,
  renderPage,
  serve,
  WHITE,
} from './helpers.js';

const CSS = 'section{height:500px}p{margin:0;height:100px;background:lime}';
const SECTIONS = [0, 1, 2, 3].map((n) => `<section><p>The boat number ${n} leaves at seven</p></section>`).join('');
const page = (body, css = '') => html(body, CSS + css);
const script = (code) => `<script>const all = [...document.querySelectorAll('p')]; ${code}</script>`;
const onScroll = (look, on = 'window') =>
  script(
    `const look = () => all.forEach((p) => { const { top, bottom } = p.getBoundingClientRect(); ${look} }); look(); ${on}.addEventListener('scroll', look)`,
  );
const HIDDEN = 'p{transition:1s}.out{opacity:0;translate:0 40px}';
const WRAPPER = 'main{position:fixed;inset:0;overflow:hidden}';

async function withLayout(location, options = {}, frame = {}) {
  const source = await openSource(sourceAt(location, 'original'), optionsWith(options), host);
  try {
    const rendering = await source.render('400', { width: 400, scale: 1, ...frame });
    return { ...rendering, ...(await rendering.layout()) };
  } finally {
    await source.close();
  }
}

describe('gives the picture of the plain page', () => {
  let plain;
  test.each([
    ['a body that scrolls', SECTIONS, 'html,body{height:100%;overflow-x:hidden}'],
    [
      'a pane in a grid',
      `<div><main>${SECTIONS}</main></div>`,
      'div{display:grid;height:100vh;overflow:hidden}main{overflow:auto}',
    ],
    ['a pane whose content is sized by it', SECTIONS, 'html,body{height:100%;overflow-x:hidden}section{height:62.5%}'],
    [
      'a sandboxed frame that fills the screen',
      `<iframe sandbox srcdoc='${page(SECTIONS)}'></iframe>`,
      'iframe{display:block;border:0;width:100%;height:100vh}',
    ],
    ['a scroll lock', SECTIONS, 'body{overflow:hidden}'],
    ['a lock that fixes the body', SECTIONS, 'body{position:fixed;width:100%}'],
    [
      'a wrapper that follows the window',
      `<main><div id=d>${SECTIONS}</div></main>${script('onscroll = () => d.style.transform = "translateY(" + -scrollY + "px)"')}`,
      `${WRAPPER}body{height:2000px}`,
    ],
    [
      'a wrapper that follows the wheel, with reveals',
      `<main><div id=d>${SECTIONS}</div></main>${onScroll('p.className = top < innerHeight ? "" : "out"')}
       <script>let y = 0; addEventListener('wheel', ({ deltaY }) => {
         y = Math.max(0, Math.min(1200, y + deltaY)); d.style.transform = 'translateY(' + -y + 'px)'; look() })</script>`,
      WRAPPER + HIDDEN,
    ],
    [
      'reveals that hide on both sides',
      SECTIONS + onScroll('p.className = top < 680 && bottom > 50 ? "" : "out"'),
      HIDDEN,
    ],
    [
      'reveals by a class on the parent',
      SECTIONS + onScroll('p.parentNode.className = top < 680 && top > -20 ? "" : "off"'),
      '.off p{opacity:0}',
    ],
    [
      'reveals by scripted animations',
      SECTIONS +
        onScroll('p.animate({ opacity: top < 680 && bottom > 50 ? 1 : 0 }, { duration: 500, fill: "forwards" })'),
    ],
    [
      'reveals that stick out of a body with hidden overflow',
      SECTIONS + onScroll('p.className = p.offsetTop < scrollY + 680 ? "" : "out"'),
      'html,body{overflow-x:hidden}.out{opacity:0;translate:0 500px}',
    ],
    [
      'reveals in a pane',
      `<main id=m>${SECTIONS}</main>${onScroll('p.className = top < 680 ? "" : "out"', 'm')}`,
      `main{height:100vh;overflow:auto}${HIDDEN}`,
    ],
    [
      'an observer with a negative margin',
      SECTIONS +
        script(
          `const o = new IntersectionObserver((es) => es.forEach((e) => e.target.className = e.isIntersecting ? '' : 'out'), { rootMargin: '-50px' }); all.forEach((p) => o.observe(p))`,
        ),
      HIDDEN,
    ],
    [
      'a view timeline that fades in and out',
      SECTIONS,
      '@keyframes k{entry 0%,exit 100%{opacity:0}entry 100%,exit 0%{opacity:1}}p{animation:k linear both;animation-timeline:view()}',
    ],
    [
      'a closed bottom sheet',
      `${SECTIONS}<aside>Cart</aside>`,
      'aside{position:fixed;inset:100% 0 auto;height:300px;background:red}',
    ],
    [
      'a header that changes as the page scrolls',
      `<header id=h></header>${SECTIONS}${script('onscroll = () => h.className = "on"')}`,
      'header{position:fixed;inset:0 0 auto;height:40px}.on{background:red}',
    ],
    ['content from a late timer', script(`setTimeout(() => document.body.innerHTML = '${SECTIONS}', 8000)`)],
  ])('%s', async (_name, body, css) => {
    plain ??= await renderPage(page(SECTIONS));
    const shot = await renderPage(page(body, css));
    expect([shot.height, shot.at(399, 1550), shot.isSameAs(plain)]).toEqual([2000, GREEN, true]);
  });
});

test('an app grows with its main pane, at each width of one load, and a small scroller stays', async () => {
  const { origin, requests } = await serve({
    '/': page(
      `<div><nav></nav><main>${SECTIONS}<article>${SECTIONS}</article></main></div><footer></footer>`,
      `body{height:100vh;display:flex;flex-direction:column}div{flex:1;display:flex;min-height:0}nav{width:50px;background:blue}
       main{flex:1;overflow:auto}article{height:200px;overflow:auto}footer{height:30px;background:red}
       @media(min-width:600px){section{height:300px}}`,
    ),
  });
  const shots = await renderAt(`${origin}/`, [400, 700, 400]);
  expect(shots.map((shot) => [shot.height, shot.at(5, shot.height - 40), shot.at(99, shot.height - 1)])).toEqual([
    [2230, BLUE, RED],
    [1430, BLUE, RED],
    [2230, BLUE, RED],
  ]);
  expect(requests).toEqual(['/']);
  expect((await render(`${origin}/`, { element: 'main' })).height).toBe(2200);
  expect((await render(`${origin}/`, { element: 'article' })).height).toBe(2000);
});

test('a page that only restyles its header on scrolling is loaded once', async () => {
  const restyles = script('onscroll = () => h.className = document.body.getBoundingClientRect().top < 0 ? "on" : ""');
  const { origin, requests } = await serve({
    '/': page(`<header id=h></header>${SECTIONS}${restyles}`, 'header{position:fixed}'),
  });
  await renderAt(`${origin}/`, [400, 600, 900]);
  expect(requests).toEqual(['/']);
});

test('against one screen, such as a slide, what is cut off stays cut off', async () => {
  const location = pageWith(page(SECTIONS, 'body{overflow:hidden}'));
  expect((await withLayout(location, {}, { height: 720, viewportHeight: 720 })).picture.height).toBe(720);
  expect((await render(location)).warnings).toEqual([expect.stringContaining('does not let a reader scroll')]);
  expect((await renderPage(page(SECTIONS), { extent: 'top' })).height).toBe(800);
});

test.each([
  ['of a section', 'section:last-child{background:linear-gradient(blue,blue) no-repeat fixed}'],
  ['of the page', 'body{background:linear-gradient(blue,blue) no-repeat fixed}'],
  ['in a layer', 'div{position:fixed;inset:0;z-index:-1;background:blue}'],
  ['in a pseudo-element', 'body::before{content:"";position:fixed;inset:0;z-index:-1;background:blue}'],
])('a fixed background %s shows below the first screen', async (_name, css) => {
  expect((await renderPage(page(`<div></div>${SECTIONS}`, css))).at(5, 1900)).toBe(BLUE);
});

test('frames of other origins show below the first screen, and their text is in the layout', async () => {
  const inner = html('<div style="height:150px;padding:20px;background:blue">Framed</div><p>Cut off');
  const { origin } = await serve({ '/': inner });
  const frame = (attributes) => `<iframe ${attributes} width=200 height=100 frameborder=0></iframe>`;
  const location = pageWith({
    'index.html': page(
      `${SECTIONS}${frame(`src=${origin}/`)}${frame('sandbox src=f.html')}<aside></aside>`,
      'iframe{display:block}aside{position:fixed;inset:auto 0 0;height:60px;background:red}',
    ),
    'f.html': inner,
  });
  const shot = await render(location, { allowOrigins: [origin] });
  expect([2000, 2099, 2100, 2199].map((y) => shot.at(5, y))).toEqual(Array(4).fill(BLUE));
  expect([shot.at(5, 790), shot.at(300, 2050), shot.unstable]).toEqual([RED, WHITE, undefined]);
  const { texts, elements } = await withLayout(location, { allowOrigins: [origin] });
  expect(texts.slice(4).map(({ text, x, y }) => [text, x, Math.round(y / 10)])).toEqual([
    ['Framed', 20, 202],
    ['Framed', 20, 212],
  ]);
  expect(elements[texts[4].element].selector).toMatch(/iframe.* >>> div/);
});

test('overflow to the left is in the picture and the layout, and a closed sheet is in neither', async () => {
  const location = pageWith(
    page(
      '<div>End</div><aside>Cart</aside>',
      `body{direction:rtl;height:2000px}div{width:900px;height:50px;text-align:left;
      background:linear-gradient(90deg,blue 50%,red 50%)}aside{position:fixed;top:100%}`,
    ),
  );
  const shot = await render(location);
  expect([shot.width, shot.at(0, 40), shot.at(899, 40)]).toEqual([900, BLUE, RED]);
  expect((await withLayout(location)).texts).toMatchObject([{ text: 'End', x: 0 }]);
});

test('a list that exists only while in view has no score, until the viewport holds it all', async () => {
  const list = pageWith(
    html(`<div id=d style="height:3000px"></div><script>(onscroll = () => { d.innerHTML = '';
      for (let y = scrollY - scrollY % 50; y < Math.min(3000, scrollY + innerHeight); y += 50)
        d.innerHTML += '<div style="position:absolute;top:' + y + 'px">Stop at ' + y + '</div>' })()</script>`),
  );
  await expect(render(list)).rejects.toMatchObject({
    code: 'content-only-in-view',
    message: expect.stringContaining('"viewportHeight" to 3000'),
  });
  expect((await withLayout(list, { viewportHeight: 3000 })).texts).toHaveLength(60);
});

test('a carousel and a pop-up are not late content', async () => {
  const { texts } = await withLayout(
    pageWith(
      html(`<div id=d>Slide 0</div><script>let n = 0; setInterval(() => d.textContent = 'Slide ' + ++n % 3, 4000);
        setTimeout(() => d.insertAdjacentHTML('afterend', '<aside style="position:fixed">Subscribe</aside>'), 9000)</script>`),
    ),
  );
  expect(texts.map(({ text }) => text)).toEqual(['Slide 0']);
});

test('what a service worker answers is in the picture', async () => {
  const shot = await renderPage({
    'index.html': html(`<script type=module>navigator.serviceWorker.register('sw.js');
      await new Promise((resolve) => navigator.serviceWorker.oncontrollerchange = resolve);
      document.body.style.background = await (await fetch('colour')).text()</script>`),
    'sw.js': `onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(new Response('lime'))`,
  });
  expect(shot.at(5, 5)).toBe(GREEN);
});
