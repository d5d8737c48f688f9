// A film is the library's samples of a motion: times `t`, and `tracks` with a row for each time.

export const end = (film) => film.t.at(-1);

/** Every track's row at a time, blended between the two nearest samples. */
export function frameAt({ t, tracks }, time) {
  const before = Math.max(t.findLastIndex((sample) => sample <= time), 0);
  const after = Math.min(before + 1, t.length - 1);
  const share = after > before ? (time - t[before]) / (t[after] - t[before]) : 0;
  const blend = (rows) => rows[before].map((value, i) => value + share * (rows[after][i] - value));
  return Object.fromEntries(Object.entries(tracks).map(([name, rows]) => [name, blend(rows)]));
}

export function spliced(first, second) {
  const tracks = Object.entries(first.tracks).map(([name, rows]) => [name, rows.concat(second.tracks[name])]);
  return { ...first, t: first.t.concat(second.t), tracks: Object.fromEntries(tracks) };
}

/** The least and greatest of some heights and of `always`, rounded out so that the axis seldom moves. */
export function span(heights, always) {
  const all = [...heights.flat(), ...always];
  return [Math.floor(4 * Math.min(...all) + 0.01) / 4, Math.ceil(2 * Math.max(...all) - 0.01) / 2];
}
