// A made-up year of readings from the gauges above a dam. The same seed gives the same file everywhere.

const SEED = 2025;
const DAYS = 365;
const MINUTES_APART = 5;
const READINGS_PER_DAY = (24 * 60) / MINUTES_APART;
const FIRST_DAY = Date.UTC(2025, 0, 1);

/** `area` is the catchment in km². `drain` is the share of the stored rain that runs off between two readings. */
const GAUGES = [
  { name: "Alder Ford", river: "Wenlow", area: 410, drain: 0.0021 },
  { name: "Mill Weir", river: "Wenlow", area: 265, drain: 0.0028 },
  { name: "High Tarn", river: "Wenlow", area: 48, drain: 0.0075 },
  { name: "Stone Bridge", river: "Carrow", area: 330, drain: 0.0019 },
  { name: "Fox Hollow", river: "Carrow", area: 150, drain: 0.0034 },
  { name: "Black Moss", river: "Carrow", area: 36, drain: 0.0062 },
  { name: "Otter Pool", river: "Isk", area: 190, drain: 0.0031 },
  { name: "Slate Quarry", river: "Isk", area: 92, drain: 0.0058 },
  { name: "Raven Crag", river: "Isk", area: 21, drain: 0.0098 },
  { name: "Long Meadow", river: "Teal Beck", area: 120, drain: 0.0016 },
  { name: "Birch Wood", river: "Teal Beck", area: 64, drain: 0.0026 },
  { name: "Sheep Wash", river: "Teal Beck", area: 17, drain: 0.0049 },
];

/** The text of the CSV file, a day at a time. */
export function* riverReadings(): Generator<string> {
  const random = seededRandom(SEED);
  const gauges = GAUGES.map((gauge) => ({ ...gauge, storedRain: 4 }));
  let storm = 0;
  yield "read_at,river,gauge,rain_mm,level_m,flow_m3s\n";

  for (let day = 0; day < DAYS; day++) {
    const date = new Date(FIRST_DAY + day * 86_400_000).toISOString().slice(0, 10);
    const wetness = 1 + 0.6 * Math.cos((2 * Math.PI * (day + 30)) / DAYS);
    let text = "";
    for (let reading = 0; reading < READINGS_PER_DAY; reading++) {
      // A storm arrives every few days and dies away over some hours.
      storm = storm * 0.985 + (random() < wetness / 900 ? -0.17 * Math.log(1 - random()) : 0);
      const time = `${date} ${clock(reading * MINUTES_APART)}`;
      for (const gauge of gauges) {
        const rain = storm * 2 * random();
        gauge.storedRain = gauge.storedRain * (1 - gauge.drain) + rain;
        // A millimetre on a square kilometre is 1,000 m³.
        const runoff = (gauge.storedRain * gauge.drain * gauge.area * 1000) / (MINUTES_APART * 60);
        const flow = (0.7 * runoff + 0.006 * gauge.area) * (0.99 + 0.02 * random());
        const level = 0.15 + 0.22 * Math.sqrt(flow);
        text += `${time},${gauge.river},${gauge.name},${decimal(rain)},${decimal(level)},${decimal(flow)}\n`;
      }
    }
    yield text;
  }
}

function clock(minutes: number): string {
  return `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}:00`;
}

/** Several times faster than `toFixed(2)`, which would be most of the first start. */
function decimal(value: number): string {
  const hundredths = Math.round(value * 100);
  return `${Math.floor(hundredths / 100)}.${twoDigits(hundredths % 100)}`;
}

function twoDigits(value: number): string {
  return value < 10 ? `0${value}` : `${value}`;
}

/** Park and Miller's generator, whose products stay exact in a double. */
function seededRandom(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => (state = (state * 48_271) % modulus) / modulus;
}
