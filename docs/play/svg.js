// Shapes and axes as SVG text, in pixels. play.css gives them their colours.

import { fixed } from "./controls.js";

const MARGIN = { left: 34, right: 10, top: 26, bottom: 38 };

const point = ([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`;
export const line = (points, style) => `<polyline class="${style}" points="${points.map(point).join(" ")}"/>`;
export const disc = ([x, y], radius, style) => `<circle class="${style}" cx="${x}" cy="${y}" r="${radius}"/>`;
export const words = ([x, y], text, style = "") => `<text class="${style}" x="${x}" y="${y}">${text}</text>`;

function ticks(low, high, most) {
  const step = [0.25, 0.5, 1, 2, 5, 10].find((size) => (high - low) / size <= most);
  const first = Math.ceil(low / step);
  const digits = String(step).split(".")[1]?.length ?? 0;
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step).map((value) => [value, fixed(value, digits)]);
}

/** Axes that fill an <svg>. `at` turns data into pixels. With no `xLabel`, x has no scale drawn. */
export function axes(svg, [x0, x1], [y0, y1], yLabel, xLabel) {
  const { width, height } = svg.getBoundingClientRect();
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const at = (x, y) => [left + ((right - left) * (x - x0)) / (x1 - x0), bottom - ((bottom - top) * (y - y0)) / (y1 - y0)];
  const level = (y, style) => line([at(x0, y), at(x1, y)], style);

  const shapes = [words([2, 13], yLabel)];
  for (const [y, text] of ticks(y0, y1, Math.min((bottom - top) / 26, 7))) {
    shapes.push(level(y, "grid"), words([left - 7, at(x0, y)[1] + 4], text, "end"));
  }
  if (xLabel) {
    for (const [x, text] of ticks(x0, x1, 5)) shapes.push(words([at(x, y0)[0], bottom + 16], Number(text), "middle"));
    shapes.push(words([(left + right) / 2, height - 5], xLabel, "middle"));
  }
  return { at, level, shapes, left, right, top, bottom };
}

const painted = new WeakMap();

/** Show layers of shapes. One that has not changed is left alone, since words are slow to lay out. */
export function paint(svg, ...layers) {
  while (svg.children.length < layers.length) svg.insertAdjacentHTML("beforeend", "<g></g>");
  layers.forEach((shapes, i) => {
    const [group, text] = [svg.children[i], shapes.join("")];
    if (painted.get(group) !== text) group.innerHTML = text;
    painted.set(group, text);
  });
}

export function onResize(svg, draw) {
  new ResizeObserver(draw).observe(svg);
}
