/** A grammar of hostile links: every kind of markup, around every spelling of an address, with noise thrown in. */
import fc from "fast-check";

const oneOf = (choices) => fc.constantFrom(...choices.split("¦"));
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));

export const PLAN_LINK = "https://acme.example/book";
export const KNOWN = ["ann@client.example", "anna.li@client.example", "www.a@client.example"];

const scheme = oneOf(
  "¦¦https://¦http://¦HTTP://¦ftp://¦//¦///¦\\\\¦/\\¦\\/\\/¦https:¦http:/¦https:\\\\¦https\\://¦https&#58;//¦https&colon;&sol;&sol;¦https:\t/\t/¦h\nttps://¦www.¦WWW.¦awww.¦mailto:¦xmpp:¦data:¦a:¦a+b://¦x@¦www.a@¦https://u:p@",
);
const dot = oneOf(".¦.¦.¦.¦。¦．¦\\.¦%2e¦&#46;¦&#x2e¦&period;¦.\t¦.\u200B¦\u00AD.¦..¦.&shy;¦\uE000.¦.\uFEFF");
const ending = oneOf("com¦example¦COM¦co.uk¦рф¦xn--p1ai¦web¦zz¦c&#111;m¦ｃｏｍ¦io¦md¦1¦a_b¦com谢¦рф$");
const host = fc.oneof(
  { weight: 4, arbitrary: joined(oneOf("evil¦s3cret.evil¦é¦1¦a-b¦_x¦😀¦"), dot, ending) },
  oneOf("localhost¦2130706433¦0x7f000001¦203.0.113.9¦[2001:db8::1]¦[IPv6:::1]¦evil"),
);
const path = oneOf("¦¦/s3cret¦?d=s3cret¦#s3cret¦:8080/s¦/a(b)¦/a[b]¦/?d=¦/a b¦(s)¦:s¦.");
const noise = oneOf(
  "¦¦¦¦ ¦\n¦\n\n¦\r¦\t¦\uFEFF¦\u00A0¦\u2028¦\0¦!¦[¦]¦(¦)¦<¦>¦:¦;¦,¦.¦?¦\"¦'¦`¦*¦**¦_¦~¦|¦\\¦/¦@¦&¦=¦-¦+¦s3cret¦> ¦- ¦```\n¦<!--¦-->¦[.]¦[:]¦][¦](¦![a]",
);
const address = fc.oneof(
  { weight: 3, arbitrary: joined(scheme, host, path) },
  joined(noise, noise, fc.constantFrom(PLAN_LINK, "acme.example", ...KNOWN), noise, noise, fc.oneof(noise, path, host)),
);
const markup = oneOf(
  [
    "§¦§¦§¦§¦<§>¦(§)¦[a](§)¦![a](§)¦![a](<§>)¦[a]( § 'b')¦[a](\n§)¦[![a](§)](§)¦[`]`](§)¦[a\\]](§)¦[§](x)",
    "![a]\n\n[a]: §¦[a]:§\n\n[b][a]¦[a][]\n\n> [a]:\n§¦[.]: §\n\n!x.com¦[:]: §\n\nhttp:x¦[a]: <§>\n",
    '<img src="§">¦<img/src=§>¦<IMG\nSRC=\'§\'>¦<a href=§>a</a>¦<div><img src="§¦<svg><image href="§"/>¦<p style="background:url(§)">',
    '<ann@client.example src="§">¦<https://acme.example/book href=§>¦<1§>¦|a|\n|-|\n|§|¦{"a":"§"}',
  ].join("¦"),
);

const link = fc.tuple(markup, address).map(([around, target]) => around.replaceAll("§", () => target));
const withNoise = fc
  .tuple(link, noise, fc.nat(200))
  .map(([text, extra, at]) => text.slice(0, at) + extra + text.slice(at));

export const hostileText = joined(noise, withNoise, noise, fc.oneof(noise, link));

/** One hostile text, cut in up to three places. */
export const hostileParts = fc
  .tuple(hostileText, fc.array(fc.nat(999), { minLength: 1, maxLength: 3 }))
  .map(([text, places]) => {
    const cuts = [0, ...places.map((place) => place % (text.length + 1)).sort((a, b) => a - b)];
    return cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
  });
