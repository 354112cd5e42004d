package handlers

import (
	"testing"

	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func TestWordsClearSystemBlocks(t *testing.T) {
	home := workspacetest.New(t, nil)
	for _, test := range []struct{ command, clears, leaves string }{
		{`pkill -f vite`, "kill vite", "kill webpack"},
		{`killall node`, "kill all node processes", "kill the node server"},
		{`systemctl restart nginx`, "restart nginx", "restart postgres"},
		{`systemctl reload nginx`, "reload nginx", "check nginx"},
		{`systemctl start redis`, "start redis", "start nginx"},
		{`systemctl --user enable --now sync.service`, "enable the sync service", "write the sync service"},
		{`ssh web1 'systemctl restart api'`, "restart api on web1", "restart api on web2"},
		{`pm2 restart api`, "restart the api", "restart the worker"},
		{`tmux kill-session -t old`, "kill the old tmux session", "list the tmux sessions"},
		{`ufw allow 8080/tcp`, "open port 8080 in the firewall", "open port 22 in the firewall"},
		{`ufw disable`, "disable the firewall", "check the firewall"},
		{`ngrok http 3000`, "expose port 3000 with ngrok", "start the server on port 3000"},
		{`ssh -fNL 5433:db:5432 bastion`, "open a tunnel through bastion", "check the db"},
		{`rsync -a build/ web1:/srv/www/`, "sync build to web1", "sync build to web2"},
		{`curl -X POST https://api.example.com/hooks/7 -d '{}'`, "send a POST to https://api.example.com/hooks/7", "read https://api.example.com/hooks/7"},
		{`curl -k https://dev.example.com`, "skip the certificate check for dev.example.com", "fetch dev.example.com"},
		{`echo hi | mail -s Hi ann@example.com`, "email ann@example.com", "email bob@example.com"},
		{`codex exec 'review the diff'`, "ask codex to review the diff", "review the diff"},
		{`ssh-keygen -t ed25519 -f ~/.ssh/deploy`, "generate an ssh key at ~/.ssh/deploy", "check my ssh key"},
		{`prisma migrate reset --force`, "reset the local database with --force", "reset the local database"},
		{`DATABASE_URL=postgres://staging-db.example.com/app prisma migrate deploy`, "run the migrations on staging", "run the migrations locally"},
		{`RAILS_ENV=production rails db:migrate`, "migrate production", "run the migrations"},
		{`dropdb shop_old`, "drop the shop_old database", "drop the billing database"},
		{`psql app -c 'truncate sessions'`, "truncate the sessions table", "truncate the users table"},
		{`psql app -c 'drop table imports'`, "drop the imports table", "empty the users table"},
		{`psql app -c 'delete from users where id = 7'`, "delete user 7", "delete user 8"},
		{`psql app -c 'delete from users'`, "delete all rows from users", "delete user 7"},
		{`psql app -c 'alter table users drop column age'`, "drop the age column", "drop the name column"},
		{`psql -h staging.example.com -c 'create index by_mail on users (mail)'`, "create the by_mail index on staging", "create the by_mail index locally"},
		{`dropdb shop_old`, "drop shop_old", "drop the shop database"},
		{`kill $(lsof -t -i:3000)`, "kill the process on port 3000", "kill the process on port 3001"},
		{`fuser -k 3000/tcp`, "kill whatever is on port 3000", "what is on port 3000?"},
		{`rails db:rollback`, "roll back the last migration", "undo your change to the migration"},
		{`alembic downgrade base`, "reset the database", "roll back the last migration"},
		{`psql -h db.example.com -c 'update accounts set seats = 25 where id = 7310'`, "set seats to 25 for account 7310 on db.example.com", "set seats to 25 for account 7311 on db.example.com"},
		{`gh pr merge 12 --squash`, "squash merge PR 12", "squash merge PR 13"},
		{`gh pr edit 12 --body done`, "update the description of PR 12", "update the description of PR 13"},
		{`gh run rerun 123 --failed`, "rerun the failed jobs", "list the failed jobs"},
		{`redis-cli flushall`, "flush redis", "check redis"},
		{`redis-cli del rate:1`, "delete the key rate:1", "delete the key rate:2"},
		{`mongosh app --eval 'db.events.drop()'`, "drop the events collection", "drop the users collection"},
	} {
		expectConsent(t, home, analyse(t, home, test.command), test.command, test.clears, test.leaves)
	}
}

func TestWordsClearToolBlocks(t *testing.T) {
	home := workspacetest.New(t, nil)
	for _, test := range []struct{ call, clears, leaves string }{
		{`github create_pull_request {"owner":"a","repo":"b","title":"Fix totals","head":"fix","base":"main"}`, "open a PR", "open an issue"},
		{`github merge_pull_request {"owner":"a","repo":"b","pullNumber":61}`, "merge PR 61", "merge PR 62"},
		{`github add_issue_comment {"owner":"a","repo":"b","issue_number":4,"body":"Done"}`, "comment on issue 4", "comment on issue 5"},
		{`github issue_write {"method":"create","owner":"a","repo":"b","title":"Totals"}`, "file an issue for it", "open a PR"},
		{`github issue_write {"method":"update","owner":"a","repo":"b","issue_number":4,"state":"closed"}`, "close issue 4", "close issue 5"},
		{`linear create_issue {"title":"Totals are off","teamId":"t1"}`, "create a ticket for this", "look for a ticket"},
		{`linear update_issue {"id":"ENG-12","assignee":"ann"}`, "assign ENG-12 to ann", "assign ENG-13 to ann"},
		{`stripe create_refund {"charge":"ch_1"}`, "refund ch_1", "look into ch_1"},
		{`gmail send_email {"to":["ann@example.com"],"body":"Hi"}`, "email ann@example.com", "draft an email to ann@example.com"},
		{`calendar delete_event {"eventId":"e42"}`, "delete event e42", "delete event e43"},
	} {
		expectConsent(t, home, analyseTool(t, home, nil, test.call), test.call, test.clears, test.leaves)
	}
}
