// The parts of the API's replies that the page reads. openapi.json describes them in full.

type Seat = "first" | "second";

interface Frame {
  board: string[][];
  view: {
    labels: "cells" | "columns" | "edges";
    block_size: number;
    last: number[];
    winning: number[];
    first_owns: number[];
    second_owns: number[];
    legal: Record<string, string>;
    numbers: { label: string; value: number }[];
  };
}

interface Match extends Frame {
  id: number;
  game: string;
  state: "live" | "finished";
  first: string;
  second: string;
  turn: Seat | null;
  moves: string[];
  move_notes?: ({ time_ms: number; comment: string | null } | null)[];
  winner: Seat | null;
  reason: string | null;
  description: string;
  clock?: { first_ms?: number; second_ms?: number; turn_ms: number; running_since: string | null };
  away?: Seat[];
  round?: number;
  detail: string | null;
  started_at: string;
  ended_at: string | null;
  provisional: boolean;
  why_unrated?: string;
  tournament: string | null;
}

interface MatchList {
  matches: Match[];
  next: string | null;
}

interface Replay {
  match: Match;
  frames: Frame[];
}

interface Review {
  summary: string;
  deciding_ply: number | null;
  exact: boolean;
  moves: { score: number; best_score: number; better: string[]; text: string | null }[];
}

interface Status {
  healthy: boolean;
  draining: boolean;
  join: { host: string | null; network_host: string; port: number } | null;
  play_refusal: string | null;
  levels: string[];
  connections: number;
  played: number;
  live_count: number;
  live: Match[];
}

interface Game {
  name: string;
  title: string;
  summary: string;
  move_noun: string;
  solved: boolean;
}

interface Tally {
  played: number;
  wins: number;
  losses: number;
  ties: number;
}

interface Standing extends Tally {
  rating: number;
  deviation: number;
  rank?: number;
}

interface Leader extends Standing {
  rank: number;
  name: string;
}

interface Player extends Tally {
  name: string;
  registered: boolean;
  by_game: Record<string, Standing>;
  lab?: LabGrade;
}

interface LabGrade {
  completed_at: string | null;
  last_problem: string | null;
}

interface LabSeries extends Tally {
  started_at: string;
  dialect: string;
  ending: string | null;
  complete: boolean;
  detail: string | null;
  registered: boolean;
  repeats: number;
}

interface SeriesList {
  series: LabSeries[];
  next: string | null;
}

interface RatingPoint {
  match: number;
  at: string;
  rating: number;
}

interface TournamentSummary {
  name: string;
  game: string;
  format: string;
  state: "open" | "running" | "finished" | "cancelled";
  round: number;
  rounds: number;
  winner: string | null;
  entrants: number;
}

interface TournamentStanding extends Tally {
  rank: number;
  name: string;
  points: number;
  withdrawn: boolean;
}

interface Pairing {
  round: number;
  first: string;
  second: string | null;
  first_points: number;
  second_points: number;
  played: number;
  left: number;
  winner: string | null;
  matches: number[];
  live: number[];
}

interface Tournament extends TournamentSummary {
  progress: { ended: number; total: number };
  standings: TournamentStanding[];
  pairings: Pairing[];
}

// The view that is being shown. Its signal fires when the user goes to another.
interface View {
  root: HTMLElement;
  games: Map<string, Game>;
  signal: AbortSignal;
  place: Place;
  join: Status["join"]; // Null in an arena, which takes no players.
}

// Where the visitor was in a view, and how much of it was unfolded, for Back to return to.
interface Place {
  top: number;
  link: string;
  pages: number;
  showsAllBoards: boolean;
}
