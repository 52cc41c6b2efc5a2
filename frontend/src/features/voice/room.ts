/**
 * Tells the caller from a television, which is further off and never waits for an answer. Doubtful talk is held back,
 * and passed on after all if it stops. It is ignored only beside a nearer voice, and even then is set aside, not lost.
 */
import { energyOf, FRAME_MS } from "./frames";

const frames = (ms: number) => Math.round(ms / FRAME_MS);

/** Talk that begins this soon was going on before the microphone opened. */
const AT_ONCE = frames(400);
/** A quiet in which a person would be waiting for an answer. */
const LULL = frames(1600);
/** Talk with no lull is doubted after the first. If it is faint too, it is ignored after the second. */
const RUNS_ON = frames(12_000);
const A_BROADCAST = frames(28_000);
/** Held talk is set aside in pieces, each ending at a breath if there is one. */
const PIECE = { least: frames(10_000), most: frames(20_000), breath: frames(128) };
/** Less than this before a louder voice may be that voice's own soft opening. */
const SOFT_OPENING = frames(3000);
const FORGOTTEN_AFTER = frames(15_000);
const SECOND = frames(1000);
const LEAD = frames(400);
/** Over a background only the vowels stand out, so speech is taken to go on for this long after each. */
const BETWEEN_VOWELS = frames(450);
const LOUD_FRAMES = 4;
/** In decibels: below the caller's voice, and above the other talk. Emphasis must not pass for a second voice. */
const DB = { fainter: 9, followsDown: 3, secondVoice: 9, begins: 6, goesOn: 3 };

interface Moment {
  frame: Float32Array;
  chance: number;
  /** In decibels, and -Infinity unless it is speech. */
  level: number;
}

export interface Hearer {
  hear(frame: Float32Array, chance: number): void;
  isMidUtterance(): boolean;
  /** Talk that has not been passed on. */
  setAside(frames: Float32Array[]): void;
  /** This many of the last pieces that were set aside were the caller's after all. */
  takeBack(pieces: number): void;
  /** Other talk has begun to be ignored, or has stopped. */
  onIgnoring(isIgnoring: boolean): void;
}

const isSpeech = ({ level }: Moment) => level > -Infinity;

/** The usual peak of a second of speech, which one loud word does not move. */
function usualPeak(levels: number[]): number {
  const seconds = Array.from({ length: Math.floor(levels.length / SECOND) }, (_, index) => index * SECOND);
  const peaks = seconds.map((from) => Math.max(...levels.slice(from, from + SECOND))).sort((a, b) => a - b);
  return peaks[(peaks.length - 1) >> 1] ?? Math.max(...levels);
}

export class Room {
  private held: Moment[] = [];
  /** The lengths of the pieces of the present talk that were set aside while it was only doubted. */
  private doubted: number[] = [];
  /** What was too faint to count since the caller's last vowel. */
  private tail: Moment[] = [];
  /** The levels of the latest speech that was held, and of the utterance that is being passed on. */
  private others: number[] = [];
  private own: number[] = [];
  private voice = -Infinity;
  private isIgnoring = false;
  private isTrusted = false;
  private hasTakenTurns = false;
  private now = 0;
  private talkBegan?: number;
  private talkedAt = 0;
  private othersTalkedAt = 0;
  private sinceVowel = Infinity;

  constructor(private readonly hearer: Hearer) {}

  hear(frame: Float32Array, chance: number): void {
    const moment = { frame, chance, level: chance > 0.5 ? 10 * Math.log10(energyOf(frame)) : -Infinity };
    this.now++;
    if (isSpeech(moment)) {
      this.talkBegan ??= this.now;
      this.talkedAt = this.now;
    }
    if (this.hearer.isMidUtterance()) this.pass([moment]);
    else this.weigh(moment);
    if (this.now - this.talkedAt === LULL && this.talkBegan) this.onLull();
    if (this.isIgnoring && this.now - this.othersTalkedAt > FORGOTTEN_AFTER) this.setIgnoring(false);
  }

  /** What is held is passed on, and so is everything from now on. */
  trust(): void {
    this.isTrusted = true;
    this.setIgnoring(false);
    this.release(0);
  }

  private weigh(moment: Moment): void {
    if (this.own.length) this.voice = Math.max(usualPeak(this.own.splice(0)), this.voice - DB.followsDown);
    const bar = this.bar();
    this.held.push(...this.tail.splice(0), moment);
    if (bar === -Infinity) this.release(0);
    else if (isSpeech(moment)) this.seekCaller(moment.level, bar);
    else if (!this.held.some(isSpeech)) this.held = this.held.slice(-LEAD);
    const isAtBreath = !this.held.slice(-PIECE.breath).some(isSpeech);
    if (this.held.length >= (isAtBreath ? PIECE.least : PIECE.most)) this.setAside(this.held.splice(0));
  }

  /** Among all that is held, since the bar may only now have become known. */
  private seekCaller(latest: number, bar: number): void {
    this.others = [...this.others, latest].slice(-10 * SECOND);
    this.othersTalkedAt = this.now;
    const loud = this.held.flatMap(({ level }, index) => (level >= bar ? [index] : []));
    const begins = loud.find((index, place) => (loud[place + LOUD_FRAMES - 1] ?? Infinity) - index < SECOND);
    if (begins !== undefined) {
      const otherTalk = this.held.filter(({ level }) => level > -Infinity && level < bar);
      if (this.doubted.length || otherTalk.length > SOFT_OPENING) this.setIgnoring(true);
      this.release(this.isIgnoring ? Math.max(0, begins - LEAD) : 0);
    } else if (this.hasTakenTurns && this.doubted.reduce((sum, each) => sum + each, this.held.length) > A_BROADCAST) {
      this.setIgnoring(true);
    }
  }

  /** The level that speech must reach to be passed on at once. */
  private bar(): number {
    if (this.isTrusted) return -Infinity;
    if (this.isIgnoring) return usualPeak(this.others) + DB.begins;
    const began = this.talkBegan ?? this.now;
    const isDoubted = !this.hasTakenTurns && (began <= AT_ONCE || this.now - began > RUNS_ON);
    if (!isDoubted) return this.voice - DB.fainter;
    return this.others.length < SECOND ? Infinity : usualPeak(this.others) + DB.secondVoice;
  }

  private onLull(): void {
    this.talkBegan = undefined;
    this.hasTakenTurns ||= !this.isIgnoring;
    if (!this.isIgnoring && !this.doubted.length) return void this.release(0);
    this.setAside(this.held.splice(0));
    if (this.isIgnoring) return;
    this.others = [];
    this.hearer.takeBack(this.doubted.splice(0).length);
  }

  private setAside(moments: Moment[]): void {
    if (!moments.some(isSpeech)) return;
    if (!this.isIgnoring) this.doubted.push(moments.length);
    this.hearer.setAside(moments.map(({ frame }) => frame));
  }

  private release(from: number): void {
    const held = this.held.splice(0);
    this.setAside(held.slice(0, from));
    if (!this.isIgnoring) this.others = [];
    this.sinceVowel = 0;
    this.pass(held.slice(from));
  }

  private pass(moments: Moment[]): void {
    const bar = this.isIgnoring ? usualPeak(this.others) + DB.goesOn : -Infinity;
    for (const moment of moments) {
      this.sinceVowel = moment.level >= bar ? 0 : this.sinceVowel + 1;
      const isOwn = this.sinceVowel <= BETWEEN_VOWELS;
      this.hearer.hear(moment.frame, isOwn ? moment.chance : 0);
      this.tail = isOwn ? [] : [...this.tail, moment];
      if (isOwn && isSpeech(moment) && this.hearer.isMidUtterance()) this.own.push(moment.level);
    }
  }

  private setIgnoring(isIgnoring: boolean): void {
    if (!isIgnoring) this.others = [];
    this.doubted = [];
    if (isIgnoring !== this.isIgnoring) this.hearer.onIgnoring(isIgnoring);
    this.isIgnoring = isIgnoring;
  }
}
