// A made-up year of readings from the gauges above a dam. The same seed gives the same file everywhere.

const SEED = 2025;
const DAYS = 365;
const MINUTES_APART = 10;
const READINGS_PER_DAY = (24 * 60) / MINUTES_APART;
const FIRST_DAY = Date.UTC(2025, 0, 1);

/** `area` is the catchment in km². `drain` is the share of the stored rain that runs off between two readings. */
const GAUGES = [
  { name: "Alder Ford", river: "Wenlow", area: 410, drain: 0.0042 },
  { name: "Mill Weir", river: "Wenlow", area: 265, drain: 0.0056 },
  { name: "High Tarn", river: "Wenlow", area: 48, drain: 0.015 },
  { name: "Stone Bridge", river: "Carrow", area: 330, drain: 0.0038 },
  { name: "Fox Hollow", river: "Carrow", area: 150, drain: 0.0068 },
  { name: "Black Moss", river: "Carrow", area: 36, drain: 0.0124 },
  { name: "Otter Pool", river: "Isk", area: 190, drain: 0.0062 },
  { name: "Slate Quarry", river: "Isk", area: 92, drain: 0.0116 },
  { name: "Raven Crag", river: "Isk", area: 21, drain: 0.0196 },
  { name: "Long Meadow", river: "Teal Beck", area: 120, drain: 0.0032 },
  { name: "Birch Wood", river: "Teal Beck", area: 64, drain: 0.0052 },
  { name: "Sheep Wash", river: "Teal Beck", area: 17, drain: 0.0098 },
];

/** The text of the CSV file, a day at a time. Level is in m, flow in m³/s and silt in mg/l. */
export function* riverReadings(): Generator<string> {
  const random = seededRandom(SEED);
  const noisy = (value: number, share: number): number => value * (1 + share * (2 * random() - 1));
  const gauges = GAUGES.map((gauge) => ({ ...gauge, storedRain: 4 }));
  let storm = 0;
  yield "time,river,gauge,level,flow,celsius,silt\n";

  for (let day = 0; day < DAYS; day++) {
    const date = new Date(FIRST_DAY + day * 86_400_000).toISOString().slice(0, 10);
    const winter = Math.cos((2 * Math.PI * day) / DAYS);
    let text = "";
    for (let reading = 0; reading < READINGS_PER_DAY; reading++) {
      // A storm arrives every few days, more often in winter, and dies away over some hours.
      storm = storm * 0.97 + (random() < (1 + 0.6 * winter) / 450 ? -0.34 * Math.log(1 - random()) : 0);
      const minute = `${date} ${clock(reading * MINUTES_APART)}`;
      for (const gauge of gauges) {
        gauge.storedRain = gauge.storedRain * (1 - gauge.drain) + noisy(storm, 1);
        // A millimetre on a square kilometre is 1,000 m³.
        const runoff = (gauge.storedRain * gauge.drain * gauge.area * 1000) / (MINUTES_APART * 60);
        const flow = noisy(0.7 * runoff + 0.006 * gauge.area, 0.04);
        const level = noisy(0.15 + 0.22 * Math.sqrt(flow), 0.02);
        const temperature = noisy(10 - 6 * winter, 0.1);
        const silt = noisy(6 + 4 * gauge.storedRain, 0.4);
        const time = `${minute}:${twoDigits(Math.floor(60 * random()))}`;
        const values = `${decimal(level)},${decimal(flow)},${decimal(temperature)},${decimal(silt)}`;
        text += `${time},${gauge.river},${gauge.name},${values}\n`;
      }
    }
    yield text;
  }
}

function clock(minutes: number): string {
  return `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

/** Several times faster than `toFixed(3)`, which would be most of the first start. */
function decimal(value: number): string {
  const thousandths = Math.round(value * 1000);
  return `${Math.floor(thousandths / 1000)}.${String(thousandths % 1000).padStart(3, "0")}`;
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
