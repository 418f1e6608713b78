/** Mail providers whose customers are strangers to each other. An address there is never inside, and has no colleagues. */
import { parse } from "tldts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** These are shared under every ending, such as `yahoo.co.jp` and `hotmail.fr`. */
const BRANDS = words(`gmail googlemail yahoo ymail rocketmail hotmail outlook live msn aol icloud gmx protonmail proton
  yandex zoho zohomail fastmail tutanota tutamail hushmail mail email inbox freemail lycos tiscali wanadoo orange vodafone
  virginmedia mailinator guerrillamail yopmail sina rediffmail`);

const DOMAINS = words(`me.com mac.com pm.me tuta.io tuta.com keemail.me hey.com duck.com aim.com ya.ru bk.ru list.ru
  rambler.ru internet.ru ukr.net i.ua qq.com foxmail.com 163.com 126.com 139.com 189.cn yeah.net sohu.com aliyun.com
  naver.com daum.net hanmail.net nate.com kakao.com docomo.ne.jp ezweb.ne.jp au.com softbank.ne.jp nifty.com
  biglobe.ne.jp ocn.ne.jp web.de t-online.de freenet.de arcor.de posteo.de posteo.net mailbox.org mailfence.com
  runbox.com startmail.com riseup.net disroot.org free.fr laposte.net sfr.fr neuf.fr bbox.fr libero.it virgilio.it
  alice.it tin.it seznam.cz centrum.cz wp.pl o2.pl onet.pl op.pl interia.pl abv.bg bluewin.ch telenet.be skynet.be
  ziggo.nl kpnmail.nl xs4all.nl online.no telia.com sapo.pt terra.com.br uol.com.br bol.com.br ig.com.br
  btinternet.com sky.com talktalk.net ntlworld.com blueyonder.co.uk comcast.net att.net sbcglobal.net bellsouth.net
  verizon.net cox.net charter.net earthlink.net optonline.net frontier.com windstream.net centurylink.net rr.com
  roadrunner.com juno.com netzero.net shaw.ca rogers.com sympatico.ca telus.net videotron.ca bigpond.com
  bigpond.net.au optusnet.com.au xtra.co.nz usa.com post.com myself.com consultant.com europe.com pobox.com
  mozmail.com simplelogin.com addy.io passmail.net appleid.com onmicrosoft.com googlegroups.com groups.io`);

/**
 * The registrable domain that a company's addresses share, or nothing at a shared provider or a public suffix.
 * `addedProviders` are a tenant's own additions, normalised. Each covers its subdomains.
 */
export function organisationOf(domain: string, addedProviders: readonly string[] = []): string | undefined {
  if (addedProviders.some((provider) => domain === provider || domain.endsWith(`.${provider}`))) return undefined;
  const { domain: registrable, domainWithoutSuffix: brand } = parse(domain, { allowPrivateDomains: true });
  return registrable && brand && !BRANDS.has(brand) && !DOMAINS.has(registrable) ? registrable : undefined;
}

/** Why trusting this normalised domain would trust strangers. Nothing, if it is one organisation's. */
export function whyUntrustable(domain: string, addedProviders?: readonly string[]): string | undefined {
  if (organisationOf(domain, addedProviders) !== undefined) return undefined;
  return parse(domain, { allowPrivateDomains: true }).domain === null
    ? "is a public suffix, which is no one organisation's domain"
    : "is a shared mail provider, where anyone can get an address";
}
