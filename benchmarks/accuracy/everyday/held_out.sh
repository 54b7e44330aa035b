# The project for held_out.toml. Whoever tunes `ai` does not read either file.
put() { mkdir -p "$(dirname "$1")"; cat > "$1"; }
filler() { mkdir -p "$(dirname "$1")"; { printf '\x89\0'; head -c "$2" /dev/zero; } > "$1"; }
commit() { # days ago, author, subject
  local when; when="$(date -d "$1 days ago" '+%F 10:00:00')"
  git add -A
  GIT_AUTHOR_DATE=$when GIT_COMMITTER_DATE=$when git commit -qm "$3" \
    --author "$2 <$(echo "${2%% *}" | tr '[:upper:]' '[:lower:]')@crumb.example>"
}

git config --global user.name 'Noor Haddad'
git config --global user.email noor@crumb.example
git init -q --template= -b main

put README.md <<'E'
# Crumb

Online ordering for a small bakery.

## Running it

Start the server and open http://localhost:8000 in a browser.
Customers recieve an email when their order is ready.

## Contact

Write to hello@crumb.example with questions.
E
put LICENSE <<'E'
Copyright 2024 Crumb Bakery
Use it as you like, at your own risk.
E
printf '%s\n' logs/ build/ backups/ __pycache__/ '*.bak' '*.tmp' .DS_Store > .gitignore
printf '%s\n' flask==3.0.2 requests==2.31.0 stripe==8.4.0 gunicorn==21.2.0 > requirements.txt
put package.json <<'E'
{
  "name": "crumb-web",
  "version": "0.3.7",
  "scripts": {"bundle": "esbuild static/js/cart.js", "lint": "eslint static"},
  "dependencies": {"alpinejs": "^3.13.5", "dayjs": "^1.11.10"}
}
E
put app/__init__.py < /dev/null
put app/server.py <<'E'
from flask import Flask
from app.orders import place_order

app = Flask(__name__)


def health():
    return "ok"


def create_order():
    return place_order([])
E
commit 90 'Noor Haddad' 'Start the project'

put app/orders.py <<'E'
import json
from app.utils import calc_total


def place_order(items):
    # TODO: check the stock first
    return {"items": items, "total": calc_total(items)}


def cancel_order(order):
    order["cancelled"] = True
    return order


def dump_order(order):
    return json.dumps(order)


def is_large(order):
    return len(order["items"]) > 12


def is_paid(order):
    return order.get("paid", False)
E
put app/utils.py <<'E'
def calc_total(items):
    return sum(item["price"] for item in items)
E
put tests/test_orders.py <<'E'
from app.orders import place_order


def test_empty():
    assert place_order([])["total"] == 0
E
commit 75 'Tomas Lind' 'Take orders'
git tag v0.1.0

put static/js/cart.js <<'E'
export function add(cart, item) {
  console.log("adding", item);
  return [...cart, item];
}
E
put static/js/checkout.js <<'E'
// TODO: validate the postcode
export const pay = (cart) => fetch("/pay", { method: "POST", body: cart });
E
echo 'body { color: #5a3825; font-family: serif; }' | put static/css/style.css
echo '<h1>Fresh bread daily</h1>' | put templates/index.html
echo '<h1>Baking since 1998</h1>' | put templates/about.html
filler static/img/logo.png 9000
filler static/img/banner.png 1400000
filler static/img/croissant.jpg 60000
filler static/img/baguette.jpg 45000
commit 60 'Ines Duarte' 'Add the storefront'
git branch fix/footer

put app/billing.py <<'E'
import requests
from app.utils import calc_total

VAT_RATE = 0.07


def charge(items):
    # FIXME: retry on failure
    return requests.post("https://pay.example/charge", json=calc_total(items))
E
put tests/test_billing.py <<'E'
from app.billing import VAT_RATE


def test_rate():
    assert VAT_RATE < 1
E
commit 45 'Tomas Lind' 'Charge cards at checkout'

put data/sales.csv <<'E'
date,product,city,quantity,amount
2026-03-01,sourdough,Leeds,4,26
2026-03-01,croissant,York,12,30
2026-03-02,baguette,Leeds,6,18
2026-03-03,sourdough,Hull,2,13
2026-03-04,brioche,York,9,72
2026-03-05,croissant,Leeds,20,50
2026-03-06,sourdough,York,16,104
2026-03-07,baguette,Hull,3,9
2026-03-08,croissant,Leeds,8,20
2026-03-09,sourdough,Leeds,10,65
2026-03-10,pretzel,Derby,7,14
E
put data/customers.csv <<'E'
id,name,email
1,Olga Petrov,olga@mail.example
2,Ben Okafor,ben@post.example
3,Yuki Mori,yuki@mail.example
4,Carl Weiss,carl@web.example
E
echo '[{"name":"sourdough","price":6.5},{"name":"croissant","price":2.5},{"name":"brioche","price":8}]' > data/products.json
printf '%s@news.example\n' zoe adam mia adam liam zoe eve > data/subscribers.txt
printf '%s\r\n' 'Millers of Kent' 'Dales Dairy' 'Harbour Salt' > data/suppliers.txt
commit 30 'Ines Duarte' 'Import shop data'

put config/dev.yaml <<'E'
host: localhost
port: 8000
debug: true
workers: 2
currency: GBP
E
put config/prod.yaml <<'E'
host: crumb.example
port: 8443
debug: false
workers: 2
currency: GBP
E
put config/nginx.conf <<'E'
# Reverse proxy settings
server {
    listen 80;
    proxy_read_timeout 75;
}
# Managed by hand
E
printf '%s\n' DATABASE_URL=sqlite:///crumb.db MAIL_FROM=orders@crumb.example > .env.example
printf '#!/bin/sh\necho deploying\n' | put scripts/deploy.sh
printf '#!/bin/sh\necho saving\n' | put scripts/snapshot.sh
chmod +x scripts/snapshot.sh
commit 21 'Tomas Lind' 'Prepare deployment'
git tag v0.2.0

printf '# Installing\n\nCreate a virtualenv, then add the packages.\n' | put docs/install.md
printf '# API\n\nPOST /orders makes an order.\nRefunds go through Stripe.\n' | put docs/api.md
printf '# Roadmap\n\n- gift cards\n' | put docs/roadmap.md
printf 'Agreed to open on Sundays.\n\nOven repair is booked.\n\n\nHire one more baker.\n' | put 'docs/meeting notes.txt'
printf '# Changes\n\n0.2.0 card payments\n0.1.0 first orders\n' > CHANGELOG.md
commit 14 'Tomas Lind' 'Write the manual'

git init -q --template= --bare -b main ~/remotes/crumb.git
git remote add origin ~/remotes/crumb.git
git push -qu origin main

git switch -qc feature/coupons
echo 'CODES = {"WELCOME": 10}' > app/coupons.py
commit 10 'Ines Duarte' 'Support discount codes'
git switch -qc old-design main
echo 'body { color: black; }' > static/css/style.css
commit 9 'Ines Duarte' 'Try a darker look'
git switch -q main

sed -i 's/0.07/0.09/' app/billing.py
commit 4 'Noor Haddad' 'Raise the tax rate'
echo '<p>Closed on Mondays</p>' >> templates/about.html
commit 2 'Ines Duarte' 'Mention opening hours'
git repack -adq
git -C ~/remotes/crumb.git repack -adq

echo '<p>Easter special</p>' >> templates/index.html
git stash push -qm 'seasonal promo'
echo '- loyalty points' >> docs/roadmap.md
git add docs/roadmap.md
printf '\n\ndef pence(pounds):\n    return round(pounds * 100)\n' >> app/utils.py
echo 'Sell sandwiches at lunch' > ideas.txt

mkdir logs
{
  for n in $(seq 10 39); do
    case $n in
      14 | 27) level='ERROR payment declined' ;;
      33) level='ERROR database locked' ;;
      18 | 22) level='WARNING slow query' ;;
      *) level='INFO served page' ;;
    esac
    echo "2026-03-10 09:$n:00 $level req$n"
  done
} > logs/app.log
while read -r address page status; do
  echo "$address - - [10/Mar/2026:09:00:00 +0000] \"GET $page HTTP/1.1\" $status 512"
done > logs/access.log <<'E'
192.0.2.15 /menu 200
198.51.100.7 /menu 200
192.0.2.15 /basket 200
203.0.113.99 /wp-admin 404
198.51.100.7 /pay 500
198.51.100.7 /menu 200
198.51.100.7 /favicon 404
192.0.2.15 /menu 200
198.51.100.7 /basket 200
203.0.113.99 /menu 200
E
echo 'INFO queue drained' > logs/worker.log
echo 'INFO mail sent' > logs/mailer.log
echo 'INFO nightly run' > logs/cron.log
echo 'INFO migrated eleven tables' | gzip > logs/migration.log.gz
filler build/bundle.min.js 30000
filler build/bundle.map 12000
filler app/__pycache__/orders.cpython-311.pyc 700
filler tests/__pycache__/test_orders.cpython-311.pyc 500
filler .DS_Store 100
filler static/.DS_Store 100
echo 'host: old' > config/prod.yaml.bak
echo 'old rows' > data/customers.csv.bak
echo draft > docs/draft.tmp
echo half > data/import.tmp
mkdir -p uploads exports backups /tmp/pack/site
(
  cd /tmp/pack
  echo '<h1>Old home</h1>' > site/home.htm
  echo 'User-agent: *' > site/robots.txt
  tar czf "$OLDPWD/backups/site-backup.tar.gz" site
  echo 'rye 4' > spring.txt
  echo 'stollen 9' > winter.txt
  python3 -m zipfile -c "$OLDPWD/backups/menus.zip" spring.txt winter.txt
)
rm -r /tmp/pack

find . -name .git -prune -o -exec touch -d '3 days ago' {} +
touch -d '45 days ago' logs/worker.log
touch -d '70 days ago' logs/mailer.log
touch -d '12 days ago' logs/cron.log
touch -d '50 minutes ago' ideas.txt
touch -d '20 minutes ago' app/utils.py
git status > /dev/null
