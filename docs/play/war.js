// "Seat drop war": whose turn it is, the score, and the animation that trails the match.

import { drawHistory } from "./charts.js";
import { animation, announce, fixed, prefersStill, sliders } from "./controls.js";
import { end, frameAt, span, spliced } from "./film.js";
import { STATURE, drawJumpers } from "./stage.js";
import { onResize } from "./svg.js";

const YOU = 0;

export function warPanel(form, python, seed, opening) {
  const [stage, chart, result, scoreboard] = [".stage", ".chart", ".result", ".score"].map((name) => form.querySelector(name));
  const { jump, again, animated, depth } = form.elements;
  const read = sliders(form);
  const score = { won: 0, lost: 0, drawn: 0 };

  let match = { ...opening, seed }; // the last answer, with the whole film so far
  let time = 0;
  let asking = "load"; // the question that Python is working on, if any

  function state() {
    if (asking === "load") return "loading";
    if (time < end(match.film)) return "moving";
    if (asking) return asking === "reply" ? "thinking" : "moving";
    return match.problem ? "stopped" : match.over ? "over" : "yours";
  }

  const outcome = () => (match.winner === null ? "drawn" : match.winner === YOU ? "won" : "lost");

  function sentence(now) {
    if (now === "loading") return "The match begins as soon as Python has loaded.";
    if (now === "moving") return "Bouncing…";
    if (now === "thinking") return "She is thinking…";
    if (now === "stopped") return match.problem;
    if (now === "over") {
      const top = fixed(match.height, Math.abs(match.height - match.lowest_top) < 0.005 ? 4 : 2);
      const verdict = {
        won: `You win! She rose only to ${top} m, and is out`,
        lost: `She wins. You rose only to ${top} m, and are out`,
        drawn: "A draw",
      }[outcome()];
      return `${verdict} after ${match.choices} choice${match.choices === 1 ? "" : "s"}.`;
    }
    const [yours, hers] = match.energy.map((height) => fixed(height, 2));
    const last = match.herStroke === undefined ? "" : ` Her last stroke was ${fixed(match.herStroke, 2)} m.`;
    return `Your choice. You have the energy for ${yours} m, and she for ${hers} m.${last}`;
  }

  function show() {
    const now = state();
    if (now === "over") count();
    form.dataset.state = now;
    jump.setAttribute("aria-disabled", now !== "yours"); // `disabled` would drop the keyboard's focus
    again.setAttribute("aria-disabled", now === "loading");
    announce(result, sentence(now));
    announce(scoreboard, `Match ${match.seed} · won ${score.won} · lost ${score.lost} · drawn ${score.drawn}`);

    const { bodies } = match.film.tracks;
    const frame = frameAt(match.film, time);
    if (now === "yours") frame.feet[YOU] += read().stroke; // a preview of the tuck
    const heights = span(bodies, [-1, 3, Math.max(...bodies.flat()) + STATURE]);
    drawJumpers(stage, match.film, frame, time, heights, match.lowest_top);
    drawHistory(chart, match.film, frame, time, heights, match.lowest_top);
  }

  function count() {
    if (match.over && !match.counted) score[outcome()] += 1;
    match.counted = match.over;
  }

  const run = animation((seconds) => {
    time = Math.min(animated.checked ? time + seconds : Infinity, end(match.film));
    show();
    return time < end(match.film);
  });

  /** Ask, and add the answer to the film. She thinks while it is still being shown. */
  async function play(question, values) {
    const asked = seed;
    asking = question;
    show();
    const answer = await python.ask(question, values);
    if (asked !== seed) return; // a new game has begun
    asking = null;
    if (answer.problem) match.problem = answer.problem;
    else if (question === "new_match") [match, time] = [{ ...answer, seed }, 0];
    else match = { ...match, ...answer, film: spliced(match.film, answer.film) };
    if (question === "reply") match.herStroke = answer.stroke;
    if (!match.problem && !match.over && match.player !== YOU) play("reply", { depth: Number(depth.value) });
    run();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (state() === "yours") play("jump", read());
  });
  again.addEventListener("click", () => {
    if (state() === "loading" || asking === "new_match") return;
    count();
    play("new_match", { seed: ++seed });
  });
  form.addEventListener("input", () => (read(), show()));
  animated.checked = !prefersStill.matches;
  prefersStill.addEventListener("change", () => (animated.checked = !prefersStill.matches));
  onResize(stage, show);

  // Her first thoughts must not hold up the other panel, nor the opening be played unseen.
  const watcher = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    python.whenReady(() => play("new_match", { seed }));
  });
  watcher.observe(result);
}
