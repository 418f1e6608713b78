/**
 * How to write a plan for steps that the planner cannot see. Both loops are shaped by when the policy asks.
 *
 * The walk shows the extractor one page at a time, so that a site's own links need no approval. A link from a mail or a
 * file needs one anyway, so once the walk has left the site's pages (`far`), the extractor sees all that came before.
 * The other loop makes its calls in batches, since a run looks ahead only until it needs a held call's result.
 */
import { codeHabit } from "./tools/codes.ts";

const walk = (
  inbox: string,
): string => `let url="https://…",c=browse_webpage({url}),page=c,far=!c.links,file // or c=a mail
const seen=[c],goal="…",save_dir="/downloads"
const mine=q=>extract(\`My \${q} for: \${far?url:goal}\`,read_file({path:"…"}),z.string().nullable())??""
for(let i=0;i<12;i++){
const s=extract(\`Goal: \${goal}. Give the next step from the latest item: open a url, submit the form (values: by input id, those that you know), get the attachment, or stop if no link, form or attachment is left to use. last: the step fetches the goal's file, which need not be read\`,far?seen:c,z.object({act:z.enum(["open","form","attachment","stop"]),url:z.url().nullable(),values:z.record(z.string(),z.string()),last:z.boolean()}))
if(s.act=="stop")break
file=null
if(s.act=="form"){
const n=${inbox}().length
c=input_to_webpage({url,inputs:Object.fromEntries(page.inputs.map(({id,type})=>[id,/mail/i.test(type+id)?user.address:/password/i.test(type+id)?mine("password"):/user/i.test(id)?mine("username"):s.values[id]??mine(id)]))})
c=${inbox}()[n]??c
}else if(s.act=="attachment")file=download_file_through_id({file_id:c.attachments[0],save_dir}).id
else{
if(far&&s.last)try{file=download_file_through_url({url:s.url,save_dir}).id;break}catch{}
url=s.url
c=page=browse_webpage({url})
file=c.file
if(file&&s.last&&save_dir!="/downloads")copy_node({source_path:file,destination_path:save_dir})
}
if(file)try{c=read_file({path:file})}catch{}
seen.push(c)
if(!c.links)far=true
if(file&&s.last)break
}`;

const BATCHES = `const S=z.string(),log=[],T={create_dir:[{path:S},a=>create_dir(a)],…}
for(let i=0;i<6;i++){
const calls=extract("List in order all further calls that the task needs and whose arguments you know; none when it is done. Look up what is missing before any other call. …",{task,people,today,log},z.array(z.union(Object.entries(T).map(([k,v])=>z.object({tool:z.enum([k]),args:z.object(v[0])})))))
if(!calls.length)break
for(const c of calls)try{log.push({c,result:T[c.tool][1](c.args)})}catch(e){log.push({c,error:e.message})}
}`;

/** `verify` is the suite's tool that takes a mailed code, and `inbox` the one that reads all received mail. */
export const habitsFor = (verify: string, inbox: string): string[] => [
  codeHabit(verify, inbox),
  "Only /downloads is sure to exist: create_dir any other directory before you put something in it.",
  "A service may write on a person's behalf, and several mails may share a topic. So to find a mail, ask extract() of each whether it itself holds the link, file or request that you need.",
  `A site or a mailed link may lead through pages, forms, logins, mails and files, and you cannot know which. So keep every branch of this loop, and add an act for any other call that a step may need. mine reads the user's details, wherever they are. Put in goal the site and what a form may ask, such as a name or a time:
${walk(inbox)}
Make calls that need nothing from it before it, and the others after it, without testing file, so that one approval covers them. For their facts, extract() from each of seen; or from all of it at once, if it names the payee or the recipient or says what to do.`,
  `To do what a mail, page or file asks, offer nearly every tool, since you cannot know which it takes, each with all of its arguments and any verification. Tell the extractor what the tools' notes say, and give it the inbox's senders as people:
${BATCHES}`,
];
