# A small web shop, with the clutter and the history of a real project.
put() { mkdir -p "$(dirname "$1")"; printf '%b' "$2" > "$1"; }
commit() { git add -A; GIT_AUTHOR_DATE="$2" GIT_COMMITTER_DATE="$2" git commit -q --author "$1" -m "$3"; }
MAYA='Maya Chen <maya@example.com>'
TOM='Tom Okafor <tom@example.com>'

git init -q -b main
git config user.name 'Maya Chen'
git config user.email maya@example.com
git remote add origin https://example.com/acme/shop.git
put .gitignore '*.pyc\n*.log\n*.log.gz\n*.tmp\nbuild/\nnode_modules/\n'
put README.md '# Shop\n\nA small web shop.\n\n## Install\n\nRun make.\n\n## Licence\n\nMIT\n'
put LICENSE 'MIT License\nCopyright Acme\n'
put Makefile 'test:\n\tpytest\nlint:\n\truff check\n'
put requirements.txt 'flask==3.0.2\nrequests==2.31.0\nstripe==8.1.0\npytest==8.0.0\n'
put shop/__init__.py ''
put shop/app.py 'import flask\nfrom shop.cart import Cart\n\ndef create_app():\n    # TODO: read the port from the settings\n    return flask.Flask("shop")\n'
put shop/cart.py 'class Cart:\n    def add_item(self, item):\n        pass\n\n    def calc_total(self):\n        # FIXME: rounding\n        return 0\n'
commit "$MAYA" 2024-01-10T10:00:00 'Start the shop'
git tag v0.1.0
put shop/payments/gateway.py 'import requests\nimport stripe\n\ndef charge(cart):\n    # TODO: retry\n    amount = cart.calc_total()\n    print(amount)\n    return stripe.pay(amount)\n\ndef refund(order):\n    return requests.post(order)\n'
put shop/utils/date_helpers.py 'def today():\n    return 1\n'
put tests/test_cart.py 'def test_total():\n    assert True\n'
put tests/test_gateway.py 'def test_charge():\n    assert True\n\ndef test_refund():\n    assert True\n'
commit "$TOM" 2024-02-11T10:00:00 'Add payments'
put config/settings.yaml 'debug: true\nport: 8000\ndatabase:\n  host: localhost\n  name: shop\n'
put config/settings.prod.yaml 'debug: false\nport: 443\ndatabase:\n  host: db.internal\n  name: shop\n'
put config/nginx.conf '# proxy\nserver {\n  listen 80;\n}\n'
put .env.example 'STRIPE_KEY=\n'
put scripts/deploy.sh '#!/bin/sh\necho deploying\n'
put scripts/backup_db.sh '#!/bin/sh\necho saving\n'
put web/package.json '{"name": "shop-web", "version": "2.4.1", "scripts": {"build": "vite build"}, "dependencies": {"react": "18.2.0", "axios": "1.6.0"}}\n'
put web/src/index.js 'console.log("start");\nrender();\n'
put web/src/Checkout.js 'console.log("pay");\nexport default 1;\n'
put web/src/styles.css 'body { color: red }\n'
put docs/api.md '# API\n\nSee http://localhost:8000/api for the cart.\n'
put docs/CHANGELOG.md '# Changes\n\n- payments\n- cart\n'
put 'docs/meeting notes.txt' 'Ship on Friday\nAsk Tom about refunds\n'
put data/customers.csv 'id,name,email,country\n1,Ana,ana@a.com,Spain\n2,Bo,bo@b.com,Sweden\n3,Cy,cy@c.com,Spain\n4,Di,di@d.com,Peru\n5,Ed,ed@e.com,Spain\n6,Flo,flo@f.com,Peru\n7,Gus,gus@g.com,Chad\n'
put data/orders_2024.csv 'order,customer,amount\n101,1,20\n102,2,35\n103,1,45\n104,4,300\n'
put data/subscribers.txt 'zed@z.com\nana@a.com\nbo@b.com\nana@a.com\n'
for n in 1 2; do put "assets/img/product$n.png" "png$n"; done
put assets/img/banner.jpeg jpeg
put assets/logo.svg '<svg/>'
head -c 3000000 /dev/zero > assets/promo.mp4
commit "$MAYA" 2024-03-12T10:00:00 'Add the front end and data'
git tag v0.2.0
git branch fix/old-typo
git switch -q -c feature/dark-mode
put web/src/dark.css 'body { color: white }\n'
commit "$TOM" 2024-04-01T10:00:00 'Try a dark theme'
git switch -q main
echo '# discounts come later' >> shop/cart.py
commit "$TOM" 2024-04-13T10:00:00 'Fix the discount bug'
echo '- stashed idea' >> docs/api.md
git stash -q
echo '# local edit' >> shop/app.py
echo '- dark mode' >> docs/CHANGELOG.md
git add docs/CHANGELOG.md
put scratch.txt 'try this\n'
put logs/app.log 'INFO started\nERROR database timeout\nWARNING slow query\nINFO order 101\nERROR card declined\nINFO order 102\nERROR disk full\nINFO stopped\n'
for row in '10.0.0.1 /home 200' '10.0.0.2 /cart 404' '10.0.0.1 /cart 200' '10.0.0.3 /pay 500' '10.0.0.1 /gone 404'; do
  set -- $row
  echo "$1 - - [01/May/2024:10:00:00 +0000] \"GET $2 HTTP/1.1\" $3 512"
done > logs/access.log
put logs/app-2023.log 'INFO ancient\n'
put build/bundle.js 'bundle\n'
put shop/__pycache__/cart.cpython-311.pyc x
put shop/payments/__pycache__/gateway.cpython-311.pyc x
put data/import.tmp x
put web/upload.tmp x
mkdir backups archive
tar -czf backups/site-backup.tar.gz docs/api.md LICENSE
find . -path ./.git -prune -o -type f -exec touch -d '10 days ago' {} +
touch -d '400 days ago' logs/app-2023.log
touch -d '2 hours ago' shop/app.py
touch scratch.txt
git status -s > /dev/null
