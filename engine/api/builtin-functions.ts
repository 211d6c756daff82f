// Generated from the function table. After changing it, run `npx vitest run reference -u`.
import type { Column, Operand } from "./column.ts";

/** A column or a constant. Unlike in an `Operand`, a string here is a column's name. */
type Argument = Operand;
type Lambda = (x: Column, y: Column, z: Column) => Operand;
type Options = Column | Readonly<Record<string, string | number | boolean>>;

export interface BuiltinFunctions {
  /** Whether the two are equal, counting two nulls as equal. Never null. */
  equal_null(left: Argument, right: Argument): Column;
  /** The opposite of a boolean. */
  not(col: Argument): Column;
  /** Whether the value is null. */
  isnull(col: Argument): Column;
  /** Whether the value is not null. */
  isnotnull(col: Argument): Column;
  /** Whether the value is NaN. False for null. */
  isnan(col: Argument): Column;
  /** The second argument if the condition is true, else the third. */
  if(condition: Argument, whenTrue: Argument, whenFalse: Argument): Column;
  /** The first argument that is not null. */
  coalesce(...cols: Argument[]): Column;
  /** The value, or the fallback if it is null. */
  nvl(col: Argument, fallback: Argument): Column;
  /** The value, or the fallback if it is null. */
  ifnull(col: Argument, fallback: Argument): Column;
  /** The second argument if the first is not null, else the third. */
  nvl2(col: Argument, present: Argument, absent: Argument): Column;
  /** Null if the two are equal, else the first. */
  nullif(col: Argument, other: Argument): Column;
  /** Null for zero, else the number. */
  nullifzero(col: Argument): Column;
  /** Zero for null, else the number. */
  zeroifnull(col: Argument): Column;
  /** The value, or the fallback if it is NaN. */
  nanvl(col: Argument, fallback: Argument): Column;
  /** The largest of the arguments, skipping nulls. */
  greatest(...cols: Argument[]): Column;
  /** The smallest of the arguments, skipping nulls. */
  least(...cols: Argument[]): Column;
  /** Fails the query with this message. */
  raise_error(message: Operand): Column;
  /** Null if the condition is true. Otherwise it fails the query. */
  assert_true(condition: Argument, message?: Operand): Column;
  /** Null if the condition is true. Otherwise it fails the query. */
  assert_true(condition: Argument, options: { message?: Operand }): Column;
  /** The name of the argument's type. */
  typeof(col: Argument): Column;
  /** The remainder, with the sign of the dividend. Fails on zero. */
  mod(left: Argument, right: Argument): Column;
  /** Adds, giving null on overflow. */
  try_add(left: Argument, right: Argument): Column;
  /** Subtracts, giving null on overflow. */
  try_subtract(left: Argument, right: Argument): Column;
  /** Multiplies, giving null on overflow. */
  try_multiply(left: Argument, right: Argument): Column;
  /** Divides, giving null for a divisor of zero. */
  try_divide(left: Argument, right: Argument): Column;
  /** The remainder, or null for a divisor of zero. */
  try_mod(left: Argument, right: Argument): Column;
  /** The remainder, made positive if the divisor is. Useful for turning a hash into a bucket. */
  pmod(left: Argument, right: Argument): Column;
  /** The number or interval with its sign changed. */
  negative(col: Argument): Column;
  /** The number or interval with its sign changed. */
  negate(col: Argument): Column;
  /** The number or interval as it is. */
  positive(col: Argument): Column;
  /** The absolute value of a number or interval. */
  abs(col: Argument): Column;
  /** Rounds to `scale` places, with a half going away from zero. */
  round(col: Argument, scale?: Operand): Column;
  /** Rounds to `scale` places, with a half going away from zero. */
  round(col: Argument, options: { scale?: Operand }): Column;
  /** Rounds to `scale` places, with a half going to the even neighbour. */
  bround(col: Argument, scale?: Operand): Column;
  /** Rounds to `scale` places, with a half going to the even neighbour. */
  bround(col: Argument, options: { scale?: Operand }): Column;
  /** Rounds down, to a whole number or to `scale` places. */
  floor(col: Argument, scale?: Operand): Column;
  /** Rounds down, to a whole number or to `scale` places. */
  floor(col: Argument, options: { scale?: Operand }): Column;
  /** Rounds up, to a whole number or to `scale` places. */
  ceil(col: Argument, scale?: Operand): Column;
  /** Rounds up, to a whole number or to `scale` places. */
  ceil(col: Argument, options: { scale?: Operand }): Column;
  /** Rounds up, to a whole number or to `scale` places. */
  ceiling(col: Argument, scale?: Operand): Column;
  /** Rounds up, to a whole number or to `scale` places. */
  ceiling(col: Argument, options: { scale?: Operand }): Column;
  /** The nearest whole number as a DOUBLE, with a half going to the even neighbour. */
  rint(col: Argument): Column;
  /** The square root, or NaN for a negative number. */
  sqrt(col: Argument): Column;
  /** The cube root. */
  cbrt(col: Argument): Column;
  /** e to this power. */
  exp(col: Argument): Column;
  /** e to this power, minus 1. */
  expm1(col: Argument): Column;
  /** The natural logarithm, or null unless the number is above 0. */
  ln(col: Argument): Column;
  /** The logarithm to base 10, or null unless the number is above 0. */
  log10(col: Argument): Column;
  /** The logarithm to base 2, or null unless the number is above 0. */
  log2(col: Argument): Column;
  /** The natural logarithm of 1 plus the number. */
  log1p(col: Argument): Column;
  /** The logarithm of the second argument to the base of the first. With one argument, its natural logarithm. */
  log(base: Argument, col?: Argument): Column;
  /** The logarithm of the second argument to the base of the first. With one argument, its natural logarithm. */
  log(base: Argument, options: { col?: Argument }): Column;
  /** The first number to the power of the second. */
  power(left: Argument, right: Argument): Column;
  /** The first number to the power of the second. */
  pow(left: Argument, right: Argument): Column;
  /** The sine of an angle in radians. */
  sin(col: Argument): Column;
  /** The cosine of an angle in radians. */
  cos(col: Argument): Column;
  /** The tangent of an angle in radians. */
  tan(col: Argument): Column;
  /** The cotangent of an angle in radians. */
  cot(col: Argument): Column;
  /** The secant of an angle in radians. */
  sec(col: Argument): Column;
  /** The cosecant of an angle in radians. */
  csc(col: Argument): Column;
  /** The inverse sine, in radians. */
  asin(col: Argument): Column;
  /** The inverse cosine, in radians. */
  acos(col: Argument): Column;
  /** The inverse tangent, in radians. */
  atan(col: Argument): Column;
  /** The angle of the point (right, left), in radians. */
  atan2(left: Argument, right: Argument): Column;
  /** The hyperbolic sine. */
  sinh(col: Argument): Column;
  /** The hyperbolic cosine. */
  cosh(col: Argument): Column;
  /** The hyperbolic tangent. */
  tanh(col: Argument): Column;
  /** The inverse hyperbolic sine. */
  asinh(col: Argument): Column;
  /** The inverse hyperbolic cosine. */
  acosh(col: Argument): Column;
  /** The inverse hyperbolic tangent. */
  atanh(col: Argument): Column;
  /** The square root of the sum of two squares. */
  hypot(left: Argument, right: Argument): Column;
  /** Radians as degrees. */
  degrees(col: Argument): Column;
  /** Degrees as radians. */
  radians(col: Argument): Column;
  /** The number pi. */
  pi(): Column;
  /** Euler's number. */
  e(): Column;
  /** -1.0, 0.0 or 1.0, by the number's sign. */
  signum(col: Argument): Column;
  /** -1.0, 0.0 or 1.0, by the number's sign. */
  sign(col: Argument): Column;
  /** The factorial of a number from 0 to 20, else null. */
  factorial(col: Argument): Column;
  /** Which of `buckets` equal ranges from `min` to `max` holds the value. Outside them it is 0, or `buckets` + 1. */
  width_bucket(col: Argument, min: Argument, max: Argument, buckets: Argument): Column;
  /** A BIGINT's binary digits. */
  bin(col: Argument): Column;
  /** A BIGINT, or the bytes of a string or binary, in hexadecimal. */
  hex(col: Argument): Column;
  /** The bytes that hexadecimal digits stand for, or null if they are not such digits. */
  unhex(col: Argument): Column;
  /** Converts digits from one base to another. A negative `toBase` gives a signed result. */
  conv(col: Argument, fromBase: Argument, toBase: Argument): Column;
  /** Flips every bit. */
  bitwise_not(col: Argument): Column;
  /** Shifts the bits left. */
  shiftleft(col: Argument, numBits: Argument): Column;
  /** Shifts the bits right, keeping the sign. */
  shiftright(col: Argument, numBits: Argument): Column;
  /** Shifts the bits right, filling with zeros. */
  shiftrightunsigned(col: Argument, numBits: Argument): Column;
  /** The number of bits that are set. */
  bit_count(col: Argument): Column;
  /** The bit at a position, counted from 0 on the right. */
  bit_get(col: Argument, pos: Argument): Column;
  /** The bit at a position, counted from 0 on the right. */
  getbit(col: Argument, pos: Argument): Column;
  /** The number of characters in a string, or of bytes in a binary. */
  length(col: Argument): Column;
  /** The number of characters in a string, or of bytes in a binary. */
  len(col: Argument): Column;
  /** The number of characters in a string, or of bytes in a binary. */
  char_length(col: Argument): Column;
  /** The number of characters in a string, or of bytes in a binary. */
  character_length(col: Argument): Column;
  /** The number of bytes. */
  octet_length(col: Argument): Column;
  /** The number of bits. */
  bit_length(col: Argument): Column;
  /** The text in capitals. */
  upper(col: Argument): Column;
  /** The text in capitals. */
  ucase(col: Argument): Column;
  /** The text in small letters. */
  lower(col: Argument): Column;
  /** The text in small letters. */
  lcase(col: Argument): Column;
  /** Gives each word, as spaces divide them, a capital and then small letters. */
  initcap(col: Argument): Column;
  /** Joins strings, binaries or arrays. Null if any is null. */
  concat(...cols: Argument[]): Column;
  /** Joins strings, and arrays of them, with a separator. Nulls are skipped. */
  concat_ws(sep: Operand, ...cols: Argument[]): Column;
  /** The `len` characters from `pos`, which counts from 1, or from the end if it is negative. */
  substring(col: Argument, pos: Argument, len?: Argument): Column;
  /** The `len` characters from `pos`, which counts from 1, or from the end if it is negative. */
  substring(col: Argument, pos: Argument, options: { len?: Argument }): Column;
  /** The `len` characters from `pos`, which counts from 1, or from the end if it is negative. */
  substr(col: Argument, pos: Argument, len?: Argument): Column;
  /** The `len` characters from `pos`, which counts from 1, or from the end if it is negative. */
  substr(col: Argument, pos: Argument, options: { len?: Argument }): Column;
  /** The first `len` characters. */
  left(col: Argument, len: Argument): Column;
  /** The last `len` characters. */
  right(col: Argument, len: Argument): Column;
  /** Takes spaces, or the given characters, off both ends. */
  trim(first: Argument, second?: Argument): Column;
  /** Takes spaces, or the given characters, off both ends. */
  trim(first: Argument, options: { second?: Argument }): Column;
  /** Takes spaces, or the given characters, off the start. */
  ltrim(first: Argument, second?: Argument): Column;
  /** Takes spaces, or the given characters, off the start. */
  ltrim(first: Argument, options: { second?: Argument }): Column;
  /** Takes spaces, or the given characters, off the end. */
  rtrim(first: Argument, second?: Argument): Column;
  /** Takes spaces, or the given characters, off the end. */
  rtrim(first: Argument, options: { second?: Argument }): Column;
  /** Takes spaces, or the given characters, off both ends. */
  btrim(col: Argument, trim?: Argument): Column;
  /** Takes spaces, or the given characters, off both ends. */
  btrim(col: Argument, options: { trim?: Argument }): Column;
  /** Pads on the left, or cuts, to `len` characters. */
  lpad(col: Argument, len: Argument, pad?: Operand): Column;
  /** Pads on the left, or cuts, to `len` characters. */
  lpad(col: Argument, len: Argument, options: { pad?: Operand }): Column;
  /** Pads on the right, or cuts, to `len` characters. */
  rpad(col: Argument, len: Argument, pad?: Operand): Column;
  /** Pads on the right, or cuts, to `len` characters. */
  rpad(col: Argument, len: Argument, options: { pad?: Operand }): Column;
  /** Replaces every occurrence of a string. */
  replace(col: Argument, search: Argument, replacement?: Argument): Column;
  /** Replaces every occurrence of a string. */
  replace(col: Argument, search: Argument, options: { replacement?: Argument }): Column;
  /** Replaces each character of `matching` by the one at its place in `replace`, or drops it if there is none. */
  translate(col: Argument, matching: Operand, replace: Operand): Column;
  /** Writes `replace` over the `len` characters from `pos`. By default `len` is its own length. */
  overlay(col: Argument, replace: Argument, pos: Argument, len?: Argument): Column;
  /** Writes `replace` over the `len` characters from `pos`. By default `len` is its own length. */
  overlay(col: Argument, replace: Argument, pos: Argument, options: { len?: Argument }): Column;
  /** The text `n` times over. */
  repeat(col: Argument, n: Argument): Column;
  /** `n` spaces. */
  space(n: Argument): Column;
  /** A string or an array, back to front. */
  reverse(col: Argument): Column;
  /** The argument after the first that the first one names, counted from 1. */
  elt(n: Argument, ...inputs: Argument[]): Column;
  /** Whether the text holds `part`. */
  contains(col: Argument, part: Argument): Column;
  /** Whether the text begins with `part`. */
  startswith(col: Argument, part: Argument): Column;
  /** Whether the text ends with `part`. */
  endswith(col: Argument, part: Argument): Column;
  /** Where `substr` first occurs, counted from 1, or 0. */
  instr(col: Argument, substr: Operand): Column;
  /** Where `substr` first occurs from `pos` on, counted from 1, or 0. */
  locate(substr: Operand, col: Argument, pos?: Argument): Column;
  /** Where `substr` first occurs from `pos` on, counted from 1, or 0. */
  locate(substr: Operand, col: Argument, options: { pos?: Argument }): Column;
  /** Where `substr` first occurs from `start` on, counted from 1, or 0. */
  position(substr: Argument, col: Argument, start?: Argument): Column;
  /** Where `substr` first occurs from `start` on, counted from 1, or 0. */
  position(substr: Argument, col: Argument, options: { start?: Argument }): Column;
  /** The place of a string in a list separated by commas, counted from 1, or 0. */
  find_in_set(col: Argument, list: Argument): Column;
  /** The text before the delimiter's occurrence number `count`, or after it, from the right, if `count` is negative. */
  substring_index(col: Argument, delim: Operand, count: Argument): Column;
  /** Splits at a delimiter and gives one part, counted from 1, or from the end if negative. */
  split_part(col: Argument, delimiter: Argument, partNum: Argument): Column;
  /** Whether the text matches a pattern, in which % is any text and _ any one character. */
  like(col: Argument, pattern: Argument, escapeChar?: Operand): Column;
  /** Whether the text matches a pattern, in which % is any text and _ any one character. */
  like(col: Argument, pattern: Argument, options: { escapeChar?: Operand }): Column;
  /** `like`, ignoring letter case. */
  ilike(col: Argument, pattern: Argument, escapeChar?: Operand): Column;
  /** `like`, ignoring letter case. */
  ilike(col: Argument, pattern: Argument, options: { escapeChar?: Operand }): Column;
  /** Whether a Java regular expression matches any part of the text. */
  rlike(col: Argument, regexp: Argument): Column;
  /** Whether a Java regular expression matches any part of the text. */
  regexp(col: Argument, regexp: Argument): Column;
  /** Whether a Java regular expression matches any part of the text. */
  regexp_like(col: Argument, regexp: Argument): Column;
  /** A group of the first match, or an empty string if there is no match. Group 0 is the whole match. */
  regexp_extract(col: Argument, pattern: Operand, idx?: Argument): Column;
  /** A group of the first match, or an empty string if there is no match. Group 0 is the whole match. */
  regexp_extract(col: Argument, pattern: Operand, options: { idx?: Argument }): Column;
  /** A group of every match. */
  regexp_extract_all(col: Argument, regexp: Argument, idx?: Argument): Column;
  /** A group of every match. */
  regexp_extract_all(col: Argument, regexp: Argument, options: { idx?: Argument }): Column;
  /** Replaces every match. In the replacement, $1 is the first group. */
  regexp_replace(col: Argument, pattern: Operand, replacement: Operand, position?: Operand): Column;
  /** Replaces every match. In the replacement, $1 is the first group. */
  regexp_replace(col: Argument, pattern: Operand, replacement: Operand, options: { position?: Operand }): Column;
  /** The number of matches. */
  regexp_count(col: Argument, regexp: Argument): Column;
  /** Where the first match begins, counted from 1, or 0. */
  regexp_instr(col: Argument, regexp: Argument, idx?: Argument): Column;
  /** Where the first match begins, counted from 1, or 0. */
  regexp_instr(col: Argument, regexp: Argument, options: { idx?: Argument }): Column;
  /** The first match, or null. */
  regexp_substr(col: Argument, regexp: Argument): Column;
  /** Splits at each match of a Java regular expression, into at most `limit` parts if that is above 0. */
  split(col: Argument, pattern: Operand, limit?: Argument): Column;
  /** Splits at each match of a Java regular expression, into at most `limit` parts if that is above 0. */
  split(col: Argument, pattern: Operand, options: { limit?: Argument }): Column;
  /** Fills in a Java format, such as '%s has %,d at %.2f'. */
  format_string(format: Operand, ...cols: Argument[]): Column;
  /** Fills in a Java format, such as '%s has %,d at %.2f'. */
  printf(format: Operand, ...cols: Argument[]): Column;
  /** Writes a number with commas and `d` decimal places, or by a pattern such as '#,##0.00'. */
  format_number(col: Argument, d: Operand): Column;
  /** Reads a DECIMAL by a format such as '$9,999.99'. */
  to_number(col: Argument, format: Argument): Column;
  /** Like `to_number`, but null for text that does not match. */
  try_to_number(col: Argument, format: Argument): Column;
  /** Writes a number by a format such as '$9,999.99', a date by a Java pattern, or bytes as 'hex', 'base64' or 'utf-8'. */
  to_char(col: Argument, format: Argument): Column;
  /** Writes a number by a format such as '$9,999.99', a date by a Java pattern, or bytes as 'hex', 'base64' or 'utf-8'. */
  to_varchar(col: Argument, format: Argument): Column;
  /** The code point of the first character, or 0 for an empty string. */
  ascii(col: Argument): Column;
  /** The character with this code, modulo 256. */
  chr(col: Argument): Column;
  /** The character with this code, modulo 256. */
  char(col: Argument): Column;
  /** Bytes in Base64, in lines of 76 characters. */
  base64(col: Argument): Column;
  /** The bytes that Base64 text stands for. */
  unbase64(col: Argument): Column;
  /** A string as bytes, in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32. */
  encode(col: Argument, charset: Operand): Column;
  /** With two arguments, bytes as a string in a character set. With more, the result that follows the first key equal to the value. */
  decode(col: Argument, ...parts: Operand[]): Column;
  /** The bytes of a string in the format 'hex', 'base64' or 'utf-8'. */
  to_binary(col: Argument, format?: Argument): Column;
  /** The bytes of a string in the format 'hex', 'base64' or 'utf-8'. */
  to_binary(col: Argument, options: { format?: Argument }): Column;
  /** Like `to_binary`, but null for malformed input. */
  try_to_binary(col: Argument, format?: Argument): Column;
  /** Like `to_binary`, but null for malformed input. */
  try_to_binary(col: Argument, options: { format?: Argument }): Column;
  /** Whether the bytes are valid UTF-8. */
  is_valid_utf8(col: Argument): Column;
  /** The text, with U+FFFD for bytes that are not valid UTF-8. */
  make_valid_utf8(col: Argument): Column;
  /** The text if it is valid UTF-8, else null. */
  try_validate_utf8(col: Argument): Column;
  /** The text. Fails unless it is valid UTF-8. */
  validate_utf8(col: Argument): Column;
  /** The edit distance between two strings, or -1 if it is above the threshold. */
  levenshtein(left: Argument, right: Argument, threshold?: Argument): Column;
  /** The edit distance between two strings, or -1 if it is above the threshold. */
  levenshtein(left: Argument, right: Argument, options: { threshold?: Argument }): Column;
  /** The Soundex code of a name. */
  soundex(col: Argument): Column;
  /** Hides capitals, small letters, digits and other characters behind one character each. A null keeps that kind. */
  mask(col: Argument, upperChar?: Operand, lowerChar?: Operand, digitChar?: Operand, otherChar?: Operand): Column;
  /** Hides capitals, small letters, digits and other characters behind one character each. A null keeps that kind. */
  mask(col: Argument, options: { upperChar?: Operand; lowerChar?: Operand; digitChar?: Operand; otherChar?: Operand }): Column;
  /** The text in single quotes, with a backslash before each one inside. */
  quote(col: Argument): Column;
  /** Whether digits pass the Luhn check, as card numbers do. */
  luhn_check(col: Argument): Column;
  /** Splits text into sentences, each an array of its words. */
  sentences(col: Argument, language?: Argument, country?: Argument): Column;
  /** Splits text into sentences, each an array of its words. */
  sentences(col: Argument, options: { language?: Argument; country?: Argument }): Column;
  /** A part of a URL: HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO. With a key, that query parameter. */
  parse_url(url: Argument, part: Argument, key?: Argument): Column;
  /** A part of a URL: HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO. With a key, that query parameter. */
  parse_url(url: Argument, part: Argument, options: { key?: Argument }): Column;
  /** Like `parse_url`, but null for an invalid URL. */
  try_parse_url(url: Argument, part: Argument, key?: Argument): Column;
  /** Like `parse_url`, but null for an invalid URL. */
  try_parse_url(url: Argument, part: Argument, options: { key?: Argument }): Column;
  /** Encodes text as a form does, with + for a space. */
  url_encode(col: Argument): Column;
  /** Decodes text that was encoded as a form does. */
  url_decode(col: Argument): Column;
  /** Like `url_decode`, but null for malformed input. */
  try_url_decode(col: Argument): Column;
  /** The year. */
  year(col: Argument): Column;
  /** The quarter, from 1 to 4. */
  quarter(col: Argument): Column;
  /** The month, from 1 to 12. */
  month(col: Argument): Column;
  /** The day of the month. */
  dayofmonth(col: Argument): Column;
  /** The day of the month. */
  day(col: Argument): Column;
  /** The day of the year, from 1. */
  dayofyear(col: Argument): Column;
  /** The ISO week's number. */
  weekofyear(col: Argument): Column;
  /** The day of the week, from 1 for Sunday to 7 for Saturday. */
  dayofweek(col: Argument): Column;
  /** The day of the week, from 0 for Monday to 6 for Sunday. */
  weekday(col: Argument): Column;
  /** The weekday's name, in three letters. */
  dayname(col: Argument): Column;
  /** The month's name, in three letters. */
  monthname(col: Argument): Column;
  /** The hour, from 0 to 23. */
  hour(col: Argument): Column;
  /** The minute. */
  minute(col: Argument): Column;
  /** The whole second. */
  second(col: Argument): Column;
  /** A field of a date, timestamp or interval, such as 'year', 'week', 'dow' or 'second'. */
  date_part(field: Operand, source: Argument): Column;
  /** A field of a date, timestamp or interval, such as 'year', 'week', 'dow' or 'second'. */
  datepart(field: Operand, source: Argument): Column;
  /** A field of a date, timestamp or interval, such as 'year', 'week', 'dow' or 'second'. */
  extract(field: Operand, source: Argument): Column;
  /** The date this many days later. */
  date_add(start: Argument, days: Argument): Column;
  /** The date this many days later. */
  dateadd(start: Argument, days: Argument): Column;
  /** The date this many days earlier. */
  date_sub(start: Argument, days: Argument): Column;
  /** The number of days from `start` to `end`. */
  datediff(end: Argument, start: Argument): Column;
  /** The number of days from `start` to `end`. */
  date_diff(end: Argument, start: Argument): Column;
  /** The date this many months later. A day that the month lacks becomes its last. */
  add_months(start: Argument, months: Argument): Column;
  /** The months from `start` to `end`, with a fraction in months of 31 days, rounded to 8 places. */
  months_between(end: Argument, start: Argument, roundOff?: Argument): Column;
  /** The months from `start` to `end`, with a fraction in months of 31 days, rounded to 8 places. */
  months_between(end: Argument, start: Argument, options: { roundOff?: Argument }): Column;
  /** The last day of the date's month. */
  last_day(date: Argument): Column;
  /** The first later date that falls on a weekday, such as 'Mo', 'Tue' or 'Friday'. */
  next_day(date: Argument, dayOfWeek: Operand): Column;
  /** The first day of the date's 'year', 'quarter', 'month' or 'week'. */
  trunc(date: Argument, format: Operand): Column;
  /** The start of the timestamp's 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second'. */
  date_trunc(format: Operand, timestamp: Argument): Column;
  /** The timestamp moved by a number of units, such as 'HOUR' or 'MONTH'. */
  timestampadd(unit: Operand, quantity: Argument, timestamp: Argument): Column;
  /** The timestamp moved by a number of units, such as 'HOUR' or 'MONTH'. */
  timestamp_add(unit: Operand, quantity: Argument, timestamp: Argument): Column;
  /** The number of whole units, such as 'HOUR' or 'MONTH', from `start` to `end`. */
  timestampdiff(unit: Operand, start: Argument, end: Argument): Column;
  /** The number of whole units, such as 'HOUR' or 'MONTH', from `start` to `end`. */
  timestamp_diff(unit: Operand, start: Argument, end: Argument): Column;
  /** When the query began. */
  current_timestamp(): Column;
  /** When the query began. */
  now(): Column;
  /** The wall-clock time when the query began. */
  localtimestamp(): Column;
  /** The date when the query began. */
  current_date(): Column;
  /** The date when the query began. */
  curdate(): Column;
  /** The session's time zone. */
  current_timezone(): Column;
  /** Writes a date or timestamp by a Java pattern, such as 'yyyy-MM-dd HH:mm'. */
  date_format(date: Argument, format: Operand): Column;
  /** Reads a date, by a Java pattern if one is given. */
  to_date(col: Argument, format?: Operand): Column;
  /** Reads a date, by a Java pattern if one is given. */
  to_date(col: Argument, options: { format?: Operand }): Column;
  /** Like `to_date`, but null for text that does not match. */
  try_to_date(col: Argument, format?: Operand): Column;
  /** Like `to_date`, but null for text that does not match. */
  try_to_date(col: Argument, options: { format?: Operand }): Column;
  /** Reads a timestamp, by a Java pattern if one is given. */
  to_timestamp(col: Argument, format?: Operand): Column;
  /** Reads a timestamp, by a Java pattern if one is given. */
  to_timestamp(col: Argument, options: { format?: Operand }): Column;
  /** The same as `to_timestamp`. */
  to_timestamp_ltz(col: Argument, format?: Operand): Column;
  /** The same as `to_timestamp`. */
  to_timestamp_ltz(col: Argument, options: { format?: Operand }): Column;
  /** Reads a timestamp without a time zone. */
  to_timestamp_ntz(col: Argument, format?: Operand): Column;
  /** Reads a timestamp without a time zone. */
  to_timestamp_ntz(col: Argument, options: { format?: Operand }): Column;
  /** Like `to_timestamp`, but null for text that does not match. */
  try_to_timestamp(col: Argument, format?: Operand): Column;
  /** Like `to_timestamp`, but null for text that does not match. */
  try_to_timestamp(col: Argument, options: { format?: Operand }): Column;
  /** The seconds since 1970 of a date, a timestamp, or text in this pattern. With no argument, of now. */
  unix_timestamp(col?: Argument, format?: Operand): Column;
  /** The seconds since 1970 of a date, a timestamp, or text in this pattern. With no argument, of now. */
  unix_timestamp(options: { col?: Argument; format?: Operand }): Column;
  /** The seconds since 1970 of a date, a timestamp, or text in this pattern. With no argument, of now. */
  to_unix_timestamp(col?: Argument, format?: Operand): Column;
  /** The seconds since 1970 of a date, a timestamp, or text in this pattern. With no argument, of now. */
  to_unix_timestamp(options: { col?: Argument; format?: Operand }): Column;
  /** Writes seconds since 1970 by a Java pattern. */
  from_unixtime(seconds: Argument, format?: Operand): Column;
  /** Writes seconds since 1970 by a Java pattern. */
  from_unixtime(seconds: Argument, options: { format?: Operand }): Column;
  /** The seconds since 1970, rounded down. */
  unix_seconds(col: Argument): Column;
  /** The milliseconds since 1970, rounded down. */
  unix_millis(col: Argument): Column;
  /** The microseconds since 1970, rounded down. */
  unix_micros(col: Argument): Column;
  /** The timestamp this many seconds after 1970. */
  timestamp_seconds(col: Argument): Column;
  /** The timestamp this many milliseconds after 1970. */
  timestamp_millis(col: Argument): Column;
  /** The timestamp this many microseconds after 1970. */
  timestamp_micros(col: Argument): Column;
  /** The days since 1970. */
  unix_date(col: Argument): Column;
  /** The date this many days after 1970. */
  date_from_unix_date(days: Argument): Column;
  /** Moves a time in UTC to the wall clock of a time zone. */
  from_utc_timestamp(timestamp: Argument, tz: Operand): Column;
  /** Moves a wall-clock time in a time zone to UTC. */
  to_utc_timestamp(timestamp: Argument, tz: Operand): Column;
  /** Moves a wall-clock time from one time zone to another. With two arguments, from the session's. */
  convert_timezone(sourceTz: Argument, targetTz: Argument, sourceTs?: Argument): Column;
  /** Moves a wall-clock time from one time zone to another. With two arguments, from the session's. */
  convert_timezone(sourceTz: Argument, targetTz: Argument, options: { sourceTs?: Argument }): Column;
  /** The date with these parts. Fails if there is none. */
  make_date(year: Argument, month: Argument, day: Argument): Column;
  /** The timestamp with these parts, in the session's time zone or the one given. */
  make_timestamp(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, timezone?: Argument): Column;
  /** The timestamp with these parts, in the session's time zone or the one given. */
  make_timestamp(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, options: { timezone?: Argument }): Column;
  /** The same as `make_timestamp`. */
  make_timestamp_ltz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, timezone?: Argument): Column;
  /** The same as `make_timestamp`. */
  make_timestamp_ltz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, options: { timezone?: Argument }): Column;
  /** The timestamp without a time zone that has these parts. */
  make_timestamp_ntz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, timezone?: Argument): Column;
  /** The timestamp without a time zone that has these parts. */
  make_timestamp_ntz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, options: { timezone?: Argument }): Column;
  /** Like `make_timestamp`, but null for parts out of range. */
  try_make_timestamp(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, timezone?: Argument): Column;
  /** Like `make_timestamp`, but null for parts out of range. */
  try_make_timestamp(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, options: { timezone?: Argument }): Column;
  /** The same as `try_make_timestamp`. */
  try_make_timestamp_ltz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, timezone?: Argument): Column;
  /** The same as `try_make_timestamp`. */
  try_make_timestamp_ltz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, options: { timezone?: Argument }): Column;
  /** Like `make_timestamp_ntz`, but null for parts out of range. */
  try_make_timestamp_ntz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, timezone?: Argument): Column;
  /** Like `make_timestamp_ntz`, but null for parts out of range. */
  try_make_timestamp_ntz(years: Argument, months: Argument, days: Argument, hours: Argument, mins: Argument, secs: Argument, options: { timezone?: Argument }): Column;
  /** A calendar interval, which may hold both months and days. */
  make_interval(years?: Argument, months?: Argument, weeks?: Argument, days?: Argument, hours?: Argument, mins?: Argument, secs?: Argument): Column;
  /** A calendar interval, which may hold both months and days. */
  make_interval(options: { years?: Argument; months?: Argument; weeks?: Argument; days?: Argument; hours?: Argument; mins?: Argument; secs?: Argument }): Column;
  /** Like `make_interval`, but null on overflow. */
  try_make_interval(years?: Argument, months?: Argument, weeks?: Argument, days?: Argument, hours?: Argument, mins?: Argument, secs?: Argument): Column;
  /** Like `make_interval`, but null on overflow. */
  try_make_interval(options: { years?: Argument; months?: Argument; weeks?: Argument; days?: Argument; hours?: Argument; mins?: Argument; secs?: Argument }): Column;
  /** An interval of days and time. */
  make_dt_interval(days?: Argument, hours?: Argument, mins?: Argument, secs?: Argument): Column;
  /** An interval of days and time. */
  make_dt_interval(options: { days?: Argument; hours?: Argument; mins?: Argument; secs?: Argument }): Column;
  /** An interval of years and months. */
  make_ym_interval(years?: Argument, months?: Argument): Column;
  /** An interval of years and months. */
  make_ym_interval(options: { years?: Argument; months?: Argument }): Column;
  /** The time window, such as of '10 minutes', that holds the time: a struct of `start` and `end` to group by. */
  window(timeColumn: Argument, windowDuration: Operand, slideDuration?: Operand, startTime?: Operand): Column;
  /** The time window, such as of '10 minutes', that holds the time: a struct of `start` and `end` to group by. */
  window(timeColumn: Argument, windowDuration: Operand, options: { slideDuration?: Operand; startTime?: Operand }): Column;
  /** The last instant of a time window. */
  window_time(window: Argument): Column;
  /** An array of the arguments. */
  array(...cols: Argument[]): Column;
  /** The number of elements in an array, or of entries in a map. */
  size(col: Argument): Column;
  /** The number of elements in an array, or of entries in a map. */
  cardinality(col: Argument): Column;
  /** The number of elements. */
  array_size(col: Argument): Column;
  /** Whether the array holds the value. Null if it does not, but holds a null. */
  array_contains(col: Argument, value: Operand): Column;
  /** The value's first place, counted from 1, or 0. */
  array_position(col: Argument, value: Operand): Column;
  /** The array without the elements that equal the value. */
  array_remove(col: Argument, value: Operand): Column;
  /** The array with a value added at the end. */
  array_append(col: Argument, value: Operand): Column;
  /** The array with a value added at the start. */
  array_prepend(col: Argument, value: Operand): Column;
  /** Inserts a value at a place, counted from 1, or from the end if negative. A gap is filled with nulls. */
  array_insert(col: Argument, pos: Argument, value: Operand): Column;
  /** The array without repeats. */
  array_distinct(col: Argument): Column;
  /** The array without its nulls. */
  array_compact(col: Argument): Column;
  /** The distinct elements of either array. */
  array_union(left: Argument, right: Argument): Column;
  /** The distinct elements that are in both arrays. */
  array_intersect(left: Argument, right: Argument): Column;
  /** The distinct elements of the first array that the second lacks. */
  array_except(left: Argument, right: Argument): Column;
  /** Whether the arrays share an element. Null if they do not, neither is empty, and one holds a null. */
  arrays_overlap(left: Argument, right: Argument): Column;
  /** The smallest element, skipping nulls. */
  array_min(col: Argument): Column;
  /** The largest element, skipping nulls. */
  array_max(col: Argument): Column;
  /** Sorts upward with nulls first, or downward with nulls last. */
  sort_array(col: Argument, asc?: Operand): Column;
  /** Sorts upward with nulls first, or downward with nulls last. */
  sort_array(col: Argument, options: { asc?: Operand }): Column;
  /** The `length` elements from `start`, which counts from 1, or from the end if it is negative. */
  slice(col: Argument, start: Argument, length: Argument): Column;
  /** Joins an array of arrays into one. Null if any of them is. */
  flatten(col: Argument): Column;
  /** An array that holds the value `count` times. */
  array_repeat(col: Argument, count: Argument): Column;
  /** Joins strings with a delimiter. Nulls are skipped, unless they have a replacement. */
  array_join(col: Argument, delimiter: Operand, nullReplacement?: Operand): Column;
  /** Joins strings with a delimiter. Nulls are skipped, unless they have a replacement. */
  array_join(col: Argument, delimiter: Operand, options: { nullReplacement?: Operand }): Column;
  /** An array of structs, each with the arrays' elements at one place. Shorter arrays give nulls. */
  arrays_zip(...cols: Argument[]): Column;
  /** An array's element, counted from 0, or null if there is none. */
  get(col: Argument, key: Argument): Column;
  /** An array's element, counted from 1 or from the end, or a map's value. Fails past an array's end. */
  element_at(col: Argument, key: Operand): Column;
  /** Like `element_at`, but null past an array's end. */
  try_element_at(col: Argument, key: Argument): Column;
  /** A struct from names and values in turn. */
  named_struct(...cols: Argument[]): Column;
  /** The integers, dates or timestamps from `start` to `stop`, both included. */
  sequence(start: Argument, stop: Argument, step?: Argument): Column;
  /** The integers, dates or timestamps from `start` to `stop`, both included. */
  sequence(start: Argument, stop: Argument, options: { step?: Argument }): Column;
  /** A map from keys and values in turn. Fails on a null or repeated key. */
  map(...cols: Argument[]): Column;
  /** A map from an array of keys and one of values. */
  map_from_arrays(keys: Argument, values: Argument): Column;
  /** A map from an array of structs, each a key and a value. */
  map_from_entries(col: Argument): Column;
  /** The map's keys. */
  map_keys(col: Argument): Column;
  /** The map's values. */
  map_values(col: Argument): Column;
  /** The map's entries, as structs of `key` and `value`. */
  map_entries(col: Argument): Column;
  /** Whether the map has this key. */
  map_contains_key(col: Argument, key: Operand): Column;
  /** The entries of all the maps. Fails on a repeated key. */
  map_concat(...cols: Argument[]): Column;
  /** Splits text into entries, and each entry into a key and a value, by two regular expressions. */
  str_to_map(text: Argument, pairDelim?: Argument, keyValueDelim?: Argument): Column;
  /** Splits text into entries, and each entry into a key and a value, by two regular expressions. */
  str_to_map(text: Argument, options: { pairDelim?: Argument; keyValueDelim?: Argument }): Column;
  /** Applies a function of an element, and perhaps its index, to each element. */
  transform(col: Argument, f: Lambda): Column;
  /** The elements for which a function of the element, and perhaps its index, is true. */
  filter(col: Argument, f: Lambda): Column;
  /** Whether the function is true of some element. */
  exists(col: Argument, f: Lambda): Column;
  /** Whether the function is true of every element. */
  forall(col: Argument, f: Lambda): Column;
  /** Folds the elements into one value, and passes that to `finish`. */
  aggregate(col: Argument, initialValue: Argument, merge: Lambda, finish?: Lambda): Column;
  /** Folds the elements into one value, and passes that to `finish`. */
  aggregate(col: Argument, initialValue: Argument, merge: Lambda, options: { finish?: Lambda }): Column;
  /** Folds the elements into one value, and passes that to `finish`. */
  reduce(col: Argument, initialValue: Argument, merge: Lambda, finish?: Lambda): Column;
  /** Folds the elements into one value, and passes that to `finish`. */
  reduce(col: Argument, initialValue: Argument, merge: Lambda, options: { finish?: Lambda }): Column;
  /** Applies a function to the two arrays' elements at each place. The shorter one gives nulls. */
  zip_with(left: Argument, right: Argument, f: Lambda): Column;
  /** Sorts upward with nulls last, or by a function of two elements that gives a negative, zero or positive INT. */
  array_sort(col: Argument, comparator?: Lambda): Column;
  /** Sorts upward with nulls last, or by a function of two elements that gives a negative, zero or positive INT. */
  array_sort(col: Argument, options: { comparator?: Lambda }): Column;
  /** Replaces each key by a function of the key and its value. */
  transform_keys(col: Argument, f: Lambda): Column;
  /** Replaces each value by a function of its key and the value. */
  transform_values(col: Argument, f: Lambda): Column;
  /** The entries for which a function of the key and the value is true. */
  map_filter(col: Argument, f: Lambda): Column;
  /** Merges two maps by a function of a key and its two values, of which one may be null. */
  map_zip_with(left: Argument, right: Argument, f: Lambda): Column;
  /** The text at a path, such as '$.items[0].name', or null. */
  get_json_object(col: Argument, path: Operand): Column;
  /** One row with these top-level fields of a JSON object, as text. */
  json_tuple(col: Argument, ...names: Operand[]): Column;
  /** The number of elements in a JSON array, or null for anything else. */
  json_array_length(col: Argument): Column;
  /** The keys of a JSON object, or null for anything else. */
  json_object_keys(col: Argument): Column;
  /** Reads JSON by a schema, such as 'a INT, b ARRAY<STRING>'. What does not fit becomes null. */
  from_json(col: Argument, schema: Operand, options?: Options): Column;
  /** A struct, array or map as JSON. Null fields are left out. */
  to_json(col: Argument, options?: Options): Column;
  /** The schema of a sample of JSON, for `from_json`. */
  schema_of_json(sample: Operand, options?: Options): Column;
  /** Reads one line of CSV by a schema, such as 'a INT, b STRING'. */
  from_csv(col: Argument, schema: Operand, options?: Options): Column;
  /** A struct as one line of CSV. */
  to_csv(col: Argument, options?: Options): Column;
  /** The schema of a sample line of CSV, for `from_csv`. */
  schema_of_csv(sample: Operand, options?: Options): Column;
  /** The 32-bit Murmur3 hash of the arguments, which `repartition` also uses. */
  hash(...cols: Argument[]): Column;
  /** The 64-bit xxHash of the arguments. */
  xxhash64(...cols: Argument[]): Column;
  /** The MD5 digest, in hexadecimal. */
  md5(col: Argument): Column;
  /** The SHA-1 digest, in hexadecimal. */
  sha1(col: Argument): Column;
  /** The SHA-1 digest, in hexadecimal. */
  sha(col: Argument): Column;
  /** The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal. 0 means 256. */
  sha2(col: Argument, numBits: Argument): Column;
  /** The CRC-32 checksum. */
  crc32(col: Argument): Column;
  /** Casts to BOOLEAN. */
  boolean(col: Argument): Column;
  /** Casts to TINYINT. */
  tinyint(col: Argument): Column;
  /** Casts to SMALLINT. */
  smallint(col: Argument): Column;
  /** Casts to INT. */
  int(col: Argument): Column;
  /** Casts to BIGINT. */
  bigint(col: Argument): Column;
  /** Casts to FLOAT. */
  float(col: Argument): Column;
  /** Casts to DOUBLE. */
  double(col: Argument): Column;
  /** Casts to DECIMAL(10,0). */
  decimal(col: Argument): Column;
  /** Casts to DATE. */
  date(col: Argument): Column;
  /** Casts to TIMESTAMP. */
  timestamp(col: Argument): Column;
  /** Casts to BINARY. */
  binary(col: Argument): Column;
  /** Casts to STRING. */
  string(col: Argument): Column;
  /** The number of rows in which no argument is null. */
  count(...cols: Argument[]): Column;
  /** The number of rows in which the condition is true. */
  count_if(condition: Argument): Column;
  /** The sum. Fails on overflow. */
  sum(col: Argument): Column;
  /** The sum, or null on overflow. */
  try_sum(col: Argument): Column;
  /** The mean. */
  avg(col: Argument): Column;
  /** The mean. */
  mean(col: Argument): Column;
  /** The mean, or null on overflow. */
  try_avg(col: Argument): Column;
  /** The smallest value. */
  min(col: Argument): Column;
  /** The largest value. */
  max(col: Argument): Column;
  /** The value in the row where `ord` is smallest. */
  min_by(col: Argument, ord: Argument): Column;
  /** The value in the row where `ord` is largest. */
  max_by(col: Argument, ord: Argument): Column;
  /** The first value seen. After a shuffle, the order of rows is not fixed. */
  first(col: Argument, ignoreNulls?: Operand): Column;
  /** The first value seen. After a shuffle, the order of rows is not fixed. */
  first(col: Argument, options: { ignoreNulls?: Operand }): Column;
  /** The first value seen. After a shuffle, the order of rows is not fixed. */
  first_value(col: Argument, ignoreNulls?: Operand): Column;
  /** The first value seen. After a shuffle, the order of rows is not fixed. */
  first_value(col: Argument, options: { ignoreNulls?: Operand }): Column;
  /** The last value seen. After a shuffle, the order of rows is not fixed. */
  last(col: Argument, ignoreNulls?: Operand): Column;
  /** The last value seen. After a shuffle, the order of rows is not fixed. */
  last(col: Argument, options: { ignoreNulls?: Operand }): Column;
  /** The last value seen. After a shuffle, the order of rows is not fixed. */
  last_value(col: Argument, ignoreNulls?: Operand): Column;
  /** The last value seen. After a shuffle, the order of rows is not fixed. */
  last_value(col: Argument, options: { ignoreNulls?: Operand }): Column;
  /** Some value of the group. */
  any_value(col: Argument, ignoreNulls?: Operand): Column;
  /** Some value of the group. */
  any_value(col: Argument, options: { ignoreNulls?: Operand }): Column;
  /** Whether every value is true. */
  bool_and(col: Argument): Column;
  /** Whether every value is true. */
  every(col: Argument): Column;
  /** Whether any value is true. */
  bool_or(col: Argument): Column;
  /** Whether any value is true. */
  any(col: Argument): Column;
  /** Whether any value is true. */
  some(col: Argument): Column;
  /** The bitwise AND of the values. */
  bit_and(col: Argument): Column;
  /** The bitwise OR of the values. */
  bit_or(col: Argument): Column;
  /** The bitwise XOR of the values. */
  bit_xor(col: Argument): Column;
  /** The values that are not null, as an array. */
  collect_list(col: Argument): Column;
  /** The values that are not null, as an array. */
  array_agg(col: Argument): Column;
  /** The distinct values that are not null, as an array in no fixed order. */
  collect_set(col: Argument): Column;
  /** The sample variance. */
  var_samp(col: Argument): Column;
  /** The sample variance. */
  variance(col: Argument): Column;
  /** The population variance. */
  var_pop(col: Argument): Column;
  /** The sample standard deviation. */
  stddev_samp(col: Argument): Column;
  /** The sample standard deviation. */
  stddev(col: Argument): Column;
  /** The sample standard deviation. */
  std(col: Argument): Column;
  /** The population standard deviation. */
  stddev_pop(col: Argument): Column;
  /** The population skewness. */
  skewness(col: Argument): Column;
  /** The population excess kurtosis. */
  kurtosis(col: Argument): Column;
  /** The sample covariance. */
  covar_samp(y: Argument, x: Argument): Column;
  /** The population covariance. */
  covar_pop(y: Argument, x: Argument): Column;
  /** Pearson's correlation. Fails if either column is constant. */
  corr(y: Argument, x: Argument): Column;
  /** The slope of the least-squares line of y on x. */
  regr_slope(y: Argument, x: Argument): Column;
  /** The intercept of the least-squares line of y on x. */
  regr_intercept(y: Argument, x: Argument): Column;
  /** The share of y's variance that the least-squares line explains. */
  regr_r2(y: Argument, x: Argument): Column;
  /** The sum of squared distances of x from its mean, where neither is null. */
  regr_sxx(y: Argument, x: Argument): Column;
  /** The sum of squared distances of y from its mean, where neither is null. */
  regr_syy(y: Argument, x: Argument): Column;
  /** The sum of products of the distances of x and y from their means. */
  regr_sxy(y: Argument, x: Argument): Column;
  /** The mean of x, where neither is null. */
  regr_avgx(y: Argument, x: Argument): Column;
  /** The mean of y, where neither is null. */
  regr_avgy(y: Argument, x: Argument): Column;
  /** The number of rows in which neither is null. */
  regr_count(y: Argument, x: Argument): Column;
  /** The exact percentile, or an array of them, interpolated between values. A percentage is from 0 to 1. */
  percentile(col: Argument, percentage: Operand, frequency?: Argument): Column;
  /** The exact percentile, or an array of them, interpolated between values. A percentage is from 0 to 1. */
  percentile(col: Argument, percentage: Operand, options: { frequency?: Argument }): Column;
  /** The middle value, or the mean of the two in the middle. */
  median(col: Argument): Column;
  /** In SQL, with WITHIN GROUP (ORDER BY x): the interpolated percentile of x. */
  percentile_cont(percentage: Operand): Column;
  /** In SQL, with WITHIN GROUP (ORDER BY x): the first x that reaches the percentile. */
  percentile_disc(percentage: Operand): Column;
  /** The smallest value that reaches the percentile, or an array of them. Here it is exact, whatever the accuracy. */
  percentile_approx(col: Argument, percentage: Operand, accuracy?: Operand): Column;
  /** The smallest value that reaches the percentile, or an array of them. Here it is exact, whatever the accuracy. */
  percentile_approx(col: Argument, percentage: Operand, options: { accuracy?: Operand }): Column;
  /** The smallest value that reaches the percentile, or an array of them. Here it is exact, whatever the accuracy. */
  approx_percentile(col: Argument, percentage: Operand, accuracy?: Operand): Column;
  /** The smallest value that reaches the percentile, or an array of them. Here it is exact, whatever the accuracy. */
  approx_percentile(col: Argument, percentage: Operand, options: { accuracy?: Operand }): Column;
  /** The most frequent value. Of several, the lowest. */
  mode(col?: Argument, deterministic?: Operand): Column;
  /** The most frequent value. Of several, the lowest. */
  mode(options: { col?: Argument; deterministic?: Operand }): Column;
  /** An estimate of the number of distinct values, by HyperLogLog, with a relative error of about `rsd`: 0.05 unless given. */
  approx_count_distinct(col: Argument, rsd?: Operand): Column;
  /** An estimate of the number of distinct values, by HyperLogLog, with a relative error of about `rsd`: 0.05 unless given. */
  approx_count_distinct(col: Argument, options: { rsd?: Operand }): Column;
  /** Joins the strings that are not null. In SQL, WITHIN GROUP (ORDER BY …) sets their order. */
  listagg(col: Argument, delimiter?: Operand): Column;
  /** Joins the strings that are not null. In SQL, WITHIN GROUP (ORDER BY …) sets their order. */
  listagg(col: Argument, options: { delimiter?: Operand }): Column;
  /** Joins the strings that are not null. In SQL, WITHIN GROUP (ORDER BY …) sets their order. */
  string_agg(col: Argument, delimiter?: Operand): Column;
  /** Joins the strings that are not null. In SQL, WITHIN GROUP (ORDER BY …) sets their order. */
  string_agg(col: Argument, options: { delimiter?: Operand }): Column;
  /** The row's place in its window partition, from 1. */
  row_number(): Column;
  /** The row's rank. Ties share a rank and leave a gap after it. */
  rank(): Column;
  /** The row's rank. Ties share a rank and leave no gap. */
  dense_rank(): Column;
  /** The row's rank, scaled to run from 0 to 1. */
  percent_rank(): Column;
  /** The share of rows that sort no later than this one. */
  cume_dist(): Column;
  /** Which of `n` equal groups the row falls in, from 1. */
  ntile(n?: Operand): Column;
  /** Which of `n` equal groups the row falls in, from 1. */
  ntile(options: { n?: Operand }): Column;
  /** The value `offset` rows before this one, or the default if there is no such row. */
  lag(col: Argument, offset?: Operand, defaultValue?: Operand): Column;
  /** The value `offset` rows before this one, or the default if there is no such row. */
  lag(col: Argument, options: { offset?: Operand; default?: Operand }): Column;
  /** The value `offset` rows after this one, or the default if there is no such row. */
  lead(col: Argument, offset?: Operand, defaultValue?: Operand): Column;
  /** The value `offset` rows after this one, or the default if there is no such row. */
  lead(col: Argument, options: { offset?: Operand; default?: Operand }): Column;
  /** The value in the frame's row number `offset`, from 1. */
  nth_value(col: Argument, offset: Operand): Column;
  /** A row for each element of an array, or each entry of a map. */
  explode(col: Argument): Column;
  /** A row for each element of an array, or each entry of a map. A null or empty one gives one row of nulls. */
  explode_outer(col: Argument): Column;
  /** A row for each element of an array or entry of a map, with its position from 0. */
  posexplode(col: Argument): Column;
  /** A row for each element of an array or entry of a map, with its position from 0. A null or empty one gives one row of nulls. */
  posexplode_outer(col: Argument): Column;
  /** A row for each struct of an array, with a column for each field. */
  inline(col: Argument): Column;
  /** A row for each struct of an array, with a column for each field. A null or empty one gives one row of nulls. */
  inline_outer(col: Argument): Column;
  /** Lays the values out in `n` rows. */
  stack(n: Operand, ...cols: Argument[]): Column;
  /** A uniform random number from 0 up to 1. With a seed, the values are Spark's. */
  rand(seed?: Operand): Column;
  /** A uniform random number from 0 up to 1. With a seed, the values are Spark's. */
  rand(options: { seed?: Operand }): Column;
  /** A uniform random number from 0 up to 1. With a seed, the values are Spark's. */
  random(seed?: Operand): Column;
  /** A uniform random number from 0 up to 1. With a seed, the values are Spark's. */
  random(options: { seed?: Operand }): Column;
  /** A random number from the standard normal distribution. */
  randn(seed?: Operand): Column;
  /** A random number from the standard normal distribution. */
  randn(options: { seed?: Operand }): Column;
  /** A unique id: the partition's number times 2^33, plus the row's place in it. */
  monotonically_increasing_id(): Column;
  /** The number of the partition that the row is in. */
  spark_partition_id(): Column;
  /** A random number from `min` up to `max`, which is whole if both of them are. */
  uniform(min: Operand, max: Operand, seed?: Operand): Column;
  /** A random number from `min` up to `max`, which is whole if both of them are. */
  uniform(min: Operand, max: Operand, options: { seed?: Operand }): Column;
  /** A random UUID. With a seed it is repeatable, but not the one that Spark gives. */
  uuid(seed?: Operand): Column;
  /** A random UUID. With a seed it is repeatable, but not the one that Spark gives. */
  uuid(options: { seed?: Operand }): Column;
  /** An array's elements in a random order. With a seed it is repeatable, but not the one that Spark gives. */
  shuffle(col: Argument, seed?: Operand): Column;
  /** An array's elements in a random order. With a seed it is repeatable, but not the one that Spark gives. */
  shuffle(col: Argument, options: { seed?: Operand }): Column;
  /** The version of Spark whose answers Spillway gives. */
  version(): Column;
}
