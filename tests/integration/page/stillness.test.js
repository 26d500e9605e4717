import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { boxesPng } from '../../helpers/pictures.js';
import { asserting, BLUE, FRAUNCES, GREEN, html, pageWith, RED, render, renderPage, serve, WHITE } from './helpers.js';

const flat = (background) => boxesPng([], { width: 50, height: 50, background });
const BOX = '#a{width:50px;height:50px;background:red}';
const FAR = '<div style="height:9000px"></div>';
const late = (ms, body) => (response) => setTimeout(() => response.end(body), ms);

describe('what moves is stilled', () => {
  test.each([
    ['an entrance ends', '<div id=a></div>', '#a{animation:k 100s 50s forwards}@keyframes k{to{background:lime}}'],
    [
      'an endless animation is taken off',
      '<div id=a></div>',
      '#a{background:lime;animation:k 1s infinite}@keyframes k{from,to{background:red}}',
    ],
    [
      'a transition ends',
      '<div id=a></div><script>setTimeout(() => a.style.background = "lime", 500)</script>',
      '#a{transition:all 100s}',
    ],
    [
      'a scripted animation ends',
      '<div id=a></div><script>a.animate({background: "lime"}, {duration: 1e6, fill: "forwards"})</script>',
    ],
    [
      'an animation in a closed shadow root ends',
      `<div id=a></div><script>a.attachShadow({mode: 'closed'}).innerHTML =
       '<style>@keyframes k{to{background:lime}}</style><div style="height:50px;animation:k 100s forwards"></div>'</script>`,
    ],
    [
      'an animation in a frame ends',
      '<iframe frameborder=0 srcdoc="<style>html{animation:k 100s forwards}@keyframes k{to{background:lime}}</style>"></iframe>',
    ],
    [
      'a counter that runs by frames ends',
      `<div id=a></div><script>const start = Date.now();
       (function step() { Date.now() - start < 2000 ? requestAnimationFrame(step) : a.style.background = 'lime' })()</script>`,
    ],
    [
      'a carousel keeps its first slide',
      '<div id=a style="background:lime"></div><script>setInterval(() => a.style.background = "red", 3000)</script>',
    ],
    [
      'an animation in SVG keeps its first frame',
      '<svg><rect width=50 height=50 fill=lime><animate attributeName=fill values="lime;red;blue" dur=0.3s repeatCount=indefinite /></rect></svg>',
    ],
    ['a dialog is dismissed', '<div id=a></div><script>alert(1); confirm(2); a.style.background = "lime"</script>'],
  ])('%s', async (_name, body, css = '') => {
    const shot = await renderPage(html(body, BOX + css));
    expect([shot.at(5, 5), shot.unstable]).toEqual([GREEN, undefined]);
  });

  test.each(['gif', 'webp'])('an animated %s keeps its first frame', async (format) => {
    const frames = sharp([await flat('lime'), await flat('red')], { join: { animated: true } });
    const { origin } = await serve({ '/late.png': late(400, await flat('white')) });
    const files = {
      'index.html': html(`<img src=a.${format}><img src=${origin}/late.png>`),
      [`a.${format}`]: await frames[format]({ delay: [20, 60_000], loop: 1, lossless: true }).toBuffer(),
    };
    expect((await renderPage(files, { allowOrigins: [origin] })).at(5, 5)).toBe(GREEN);
  });

  test('a caret is hidden', async () => {
    const css = 'input{border:0;outline:0;font-size:80px;caret-color:red!important}';
    const shot = await renderPage(html('<input autofocus>', css));
    expect(shot.bytes.every((byte) => byte === 255)).toBe(true);
  });

  test('the clock and random numbers are the same on every load', async () => {
    const page = html(`<script>setInterval(() => document.body.textContent = [new Date().toISOString(), Date.now(),
      performance.now(), Math.random(), crypto.randomUUID(), crypto.getRandomValues(new Uint8Array(4)),
      new Intl.DateTimeFormat('en', {timeStyle: 'full'}).format()].join(' '), 7)</script>`);
    const [first, second] = [await renderPage(page), await renderPage(page)];
    expect(first.bytes.some((byte) => byte < 100)).toBe(true);
    expect([first.isSameAs(second), first.warnings]).toEqual([true, []]);
  });

  test.each([
    ['2d', 'context.clearRect(0, 0, 300, 150); context.fillText(count++, 9, 9)'],
    ['webgl', 'context.clearColor((count++ % 251) / 251, 0, 0, 1); context.clear(context.COLOR_BUFFER_BIT)'],
  ])('a %s canvas that is drawn on without a timer is seen to move', async (kind, draw) => {
    const script = `const context = c.getContext('${kind}'), {port1, port2} = new MessageChannel(); let count = 0;
      port1.onmessage = async () => { ${draw}; await scheduler.postTask(() => {}, {delay: 5}); port2.postMessage(0) }; port2.postMessage(0)`;
    expect((await renderPage(html(`<canvas id=c></canvas><script>${script}</script>`))).unstable).toBe(true);
  });

  test('a page that never comes to rest says so', async () => {
    const shot = await renderPage({
      'index.html': html(
        '<script>new Worker("w.js").onmessage = ({data}) => document.body.textContent = data</script>',
      ),
      'w.js': 'let count = 0; setInterval(() => postMessage(count++), 4)',
    });
    expect([shot.unstable, shot.warnings]).toEqual([true, [expect.stringContaining('never came to rest')]]);
  });
});

describe('what comes late is waited for', () => {
  test.each([
    ['loading=lazy', '<img loading=lazy src=a.png>'],
    [
      'an observer',
      '<img id=b width=50 height=50><script>new IntersectionObserver(([e]) => e.isIntersecting && (b.src = "a.png")).observe(b)</script>',
    ],
    [
      'a scroll listener',
      `<img id=b data-src=a.png width=50 height=50><script>addEventListener('scroll', () =>
       b.getBoundingClientRect().top < innerHeight && (b.src = b.dataset.src))</script>`,
    ],
    ['content-visibility', '<div style="content-visibility:auto"><img src=a.png></div>'],
    [
      'a timer after a fetch',
      '<img id=b><script>fetch("a.png").then(() => setTimeout(() => b.src = "a.png", 1000))</script>',
    ],
  ])('a picture far below the fold, loaded by %s', async (_name, body) => {
    const shot = await renderPage({ 'index.html': html(FAR + body), 'a.png': await flat('lime') });
    expect(shot.at(5, 9010)).toBe(GREEN);
  });

  test.each(['swap', 'optional'])('a slow font with font-display: %s, and a slow background', async (display) => {
    const shotAfter = async (ms) => {
      const { origin } = await serve({ '/f.woff2': late(ms, FRAUNCES), '/a.png': late(ms, await flat('lime')) });
      const css = `@font-face{font-family:F;src:url(${origin}/f.woff2);font-display:${display}}body{font:40px F;background:url(${origin}/a.png)}`;
      return renderPage(html('Waiting for type', css), { allowOrigins: [origin] });
    };
    const [quick, slow] = [await shotAfter(0), await shotAfter(600)];
    expect([slow.fonts, slow.at(5, 500), slow.isSameAs(quick)]).toEqual([['F'], GREEN, true]);
  });

  test('"waitFor" waits past the clock, and names its selector if it never matches', async () => {
    const page = pageWith(
      html('<script>setTimeout(() => document.body.innerHTML = "<div id=a></div>", 3200)</script>', BOX),
    );
    expect((await render(page)).at(5, 5)).toBe(WHITE);
    expect((await render(page, { waitFor: '#a' })).at(5, 5)).toBe(RED);
    await expect(render(page, { waitFor: '#b', timeout: 3 })).rejects.toThrow(/matched "#b" within 3 s/);
  });
});

describe('the machine does not show', () => {
  test.each([
    [
      'the time zone is UTC',
      'new Date(2025, 6).getTimezoneOffset() === 0 && Intl.DateTimeFormat().resolvedOptions().timeZone === "UTC"',
    ],
    ['the locale is en-US', 'navigator.language === "en-US" && (1234.5).toLocaleString() === "1,234.5"'],
    ['the screen is sRGB', '!matchMedia("(color-gamut: p3)").matches'],
    ['scrollbars take no room', '(document.body.style.height = "5000px", document.body.clientWidth === 400)'],
  ])('%s', async (_name, condition) => {
    const shot = await renderPage(asserting(condition));
    expect([shot.at(5, 5), shot.at(398, 5)]).toEqual([GREEN, GREEN]);
  });

  test('colours come out as they were written', async () => {
    const shot = await renderPage(html('<div id=a></div>', `${BOX}#a{background:#3a7bd5}body{background:blue}`));
    expect([shot.at(5, 5), shot.at(100, 5)]).toEqual(['#3a7bd5', BLUE]);
  });
});
