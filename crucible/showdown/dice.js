// The engine's dice (engine/dice.py), in place of a Showdown battle's own.
//
// Showdown also rolls to shuffle tied handlers and for outcomes that are certain. Those rolls are
// taken out here, so that both sides roll for the same things in the same order. No rule changes.
'use strict';
const GOLDEN = 0x9e3779b97f4a7c15n;
const TURN_STRIDE = 0xd1b54a32d192ed03n;
const wrap = (value) => BigInt.asUintN(64, value);

function scrambled(value) {
  value = wrap((value ^ (value >> 30n)) * 0xbf58476d1ce4e5b9n);
  value = wrap((value ^ (value >> 27n)) * 0x94d049bb133111ebn);
  return value ^ (value >> 31n);
}

class SharedDice {
  constructor(seed) {
    this.seed = BigInt(seed);
    this.startingSeed = seed;
    this.battle = null;
    this.turn = -1;
    this.forced = null; // Answers the next roll, which the engine does not make.
  }

  /** Starts the turn's own stream, whose first roll says who wins Speed ties. */
  follow() {
    const turn = this.battle?.turn ?? 0;
    if (turn === this.turn) return;
    this.turn = turn;
    this.state = scrambled(wrap(this.seed + BigInt(turn) * TURN_STRIDE));
    this.tieWinner = this.below(2);
  }

  below(sides) {
    this.follow();
    if (sides === 1) return 0;
    this.state = wrap(this.state + GOLDEN);
    return Number(((scrambled(this.state) >> 32n) * BigInt(sides)) >> 32n);
  }

  random(from, to) {
    const { forced } = this;
    this.forced = null;
    if (forced) return forced(from, to);
    return to === undefined ? this.below(from) : from + this.below(to - from);
  }

  randomChance(numerator, denominator) {
    return numerator >= denominator || this.below(denominator) < numerator;
  }

  sample(items) {
    return items[this.below(items.length)];
  }

  /** 0 for what belongs to the side that wins ties, 1 for the other's. */
  rank(item) {
    const owner = item.effectHolder ?? item.pokemon ?? item;
    const side = owner.side ?? owner;
    this.follow();
    return side.n === this.tieWinner ? 0 : 1;
  }

  /** Runs `method` with its first roll, if it makes one, answered by `answer`. */
  answering(object, method, answer) {
    const original = object[method].bind(object);
    object[method] = (...args) => {
      this.forced = answer(...args);
      const result = original(...args);
      this.forced = null;
      return result;
    };
  }

  attach(battle) {
    this.battle = battle;
    battle.speedSort = (list, compare = battle.comparePriority) => {
      if (list.length > 1) list.sort((a, b) => compare(a, b) || this.rank(a) - this.rank(b));
    };
    this.answering(battle.queue, 'insertChoice', (action) =>
      (first, end) => (this.rank(action) === 0 ? first : end - 1));
    // Overheat's drop and Curse's boosts are rolled for, and always happen.
    this.answering(battle.actions, 'selfDrops', (_targets, _user, _move, effect, isSecondary) =>
      (!isSecondary && effect.self?.boosts ? () => 0 : null));
  }
}

module.exports = { SharedDice };
