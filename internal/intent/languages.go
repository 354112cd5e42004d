//nolint:misspell // These words are not English.
package intent

// translation gives the English for words of other languages.
type translation struct {
	english string
	words   wordList
}

// spacedVerbs holds imperatives, prohibitives and infinitives of Spanish,
// Portuguese, French, German, Italian, Dutch and Russian.
var spacedVerbs = [...]translation{
	{"delete", `borra borres borrar borre bórralo bórrala elimina elimines eliminar elimine elimínalo apaga apague apagar
		exclua excluir remova remover supprime supprimez supprimer efface effacer lösche lösch löschen entferne entfernen
		cancella cancellare eliminare rimuovi rimuovere verwijder verwijderen удали удалите удалить удаляй удаляйте удалять`},
	{"empty", `vacía vacia vaciar vacíes esvazie esvaziar vide videz vider leere leeren svuota svuotare очисти очистить очищай`},
	{"discard", `descarta descartes descartar descarte verwirf verwerfen scarta scartare отбрось откати откатывай`},
	{"push", `sube subas subir súbelo suba pushea pushees pushear empuja pousse poussez pousser pushe pushen pusha pushare
		запушь запушить пушь пушить пуш`},
	{"commit", `commitea commitees commitear commita commitar commite committe committer commiter committen committa committare
		закоммить закоммитить коммить коммитить коммит`},
	{"merge", `fusiona fusiones fusionar mergea mergees mergear mescle mesclar fusionne fusionnez fusionner mergen unisci unire
		смержи смержить мержи мержить слей сливай`},
	{"deploy", `despliega despliegues desplegar despliégalo implante implantar déploie déployez déployer deploye deployen
		distribuisci distribuire задеплой задеплоить деплой деплоить разверни выкати выкатывай`},
	{"publish", `publica publiques publicar publícalo publique publie publiez publier veröffentliche veröffentlichen pubblica
		pubblicare publiceer опубликуй опубликовать публикуй`},
	{"change", `cambia cambies cambiar modifica modifiques modificar edita edites editar altere alterar mude mudar modifique
		modifie modifiez modifier ändere ändern bearbeite bearbeiten modificare cambiare wijzig wijzigen
		измени изменить изменяй меняй менять редактируй`},
	{"fix", `arregla arregles arreglar corrige corrijas corregir implementa implementes corrija corrigir implemente corrigez
		corriger implémente behebe beheben implementiere implementieren correggi correggere исправь исправить исправляй реализуй`},
	{"touch", `toques tocar toque mexa mexer touche touchez toucher anfassen fass fasse toccare aanraken трогай трогайте трогать`},
	{"add", `añade añadas añadir agrega agregues agregar adicione adicionar ajoute ajoutez ajouter füge hinzufügen aggiungi
		aggiungere добавь добавить добавляй`},
	{"install", `instala instales instalar instale installe installez installer installiere installieren installa installare
		установи установить устанавливай`},
	{"run", `ejecuta ejecutes ejecutar rode rodar executar exécute exécutez exécuter lance lancez lancer führe ausführen esegui
		eseguire запусти запустить запускай выполни`},
	{"send", `envía envia envíes enviar manda mandes mandar envie envoie envoyez envoyer sende senden schicke schick schicken invia
		inviare hochladen carica отправь отправить отправляй загрузи`},
	{"stop", `detén detengas detener mata mates matar pare arrête arrêtez arrêter tue stoppe stoppen beende beenden ferma fermare
		останови остановить останавливай убей`},
	{"restart", `reinicia reinicies reiniciar reinicie redémarre redémarrer neustarten riavvia riavviare перезапусти перезапускай`},
	{"close", `cierra cierres cerrar feche fechar ferme fermez fermer schließe schließen chiudi chiudere закрой закрыть закрывай`},
	{"create", `crea crees crear abre abras abrir crie criar abra crée créez créer ouvre ouvrez ouvrir erstelle erstellen öffne
		apri aprire creare создай создать создавай открой`},
}

// The closed classes of those languages.
const (
	foreignMarkers wordList = `el la de los las una del por para que y pero es está con sin lo mi esto não um uma em na mas isso
		le les une des et est pas ne dans sur pour avec je tu vous ça der das den dem und ist nicht nichts ein eine mit auf
		ich du bitte kein keine keinen noch il gli non che di della per sono niet geen het een en hagas haz fais fai fare faz nada nunca`
	// foreignCue opens "leave X alone"; foreignAlone closes it.
	foreignCue   wordList = `deja deixa deixe laisse lass lascia оставь`
	foreignAlone wordList = `paz tranquille ruhe stare pace покое`
	// leadingNegators come before their verb; roamingNegators can be anywhere in its clause.
	leadingNegators wordList = `no não nao ne non не нельзя nunca jamás sin sem sans ohne senza без ni nem`
	roamingNegators wordList = `nicht nichts kein keine keinen nie niemals pas jamais niet niets geen nooit никогда`
	foreignRequests wordList = `puedes podrías puede pode poderia peux-tu pouvez-vous pourrais-tu kannst könntest puoi potresti можешь`
	foreignFillers  wordList = `por favor ahora luego después también agora depois maintenant puis ensuite aussi du bitte jetzt dann
		danach noch per favore ora poi пожалуйста теперь потом затем пока ничего lo la me te se le sí si sim oui ja да ok vale todavía ainda`
	foreignLightVerbs wordList = `haz hazme hagas hacer faz faça faças fazer dê fais faites faire fai fare mach mache machen сделай делай делать
		kein keine keinen geen pas`
	foreignConjunctions wordList = `y e et und и pero mas mais aber ma но maar`
	foreignConditions   wordList = `cuando quando quand lorsque wenn falls sobald если когда hasta até bis mañana amanhã demain morgen domani завтра`
	foreignLocatives    wordList = `en a para em no na sur dans vers à auf nach in im su nel в на из von aus`
	foreignSubjects     wordList = `ich wir man soll sollen werde wird muss wie warum ik`
	foreignDependencies wordList = `dependencias dependências dépendances abhängigkeiten dipendenze зависимости зависимостей`
	foreignVagueWords   wordList = `el los las un una mi mis por favor ahora nada todavía aún ya haz hagas hacer de del al
		o os um uma meu minha agora ainda faça fazer do da
		le les une mon ma mes sil te vous plaît plait rien encore maintenant pas du des fais faire ne
		der die das den dem ein eine einen mein meine meinen bitte jetzt noch nichts mal mach machen
		il gli mio mia per favore ora adesso niente nulla ancora fare fai
		пожалуйста пока ничего сейчас теперь сделай делай мой мою`
	foreignProduction wordList = `producción produção produktion produzione прод проде продакшн`
	foreignOffers     wordList = `voy vou vais werde je quieres quer veux-tu voulez-vous soll vuoi`
)

// unspacedVerbs holds the stems of Chinese, Japanese and Korean verbs. The longer of two that overlap comes first.
var unspacedVerbs = [...]translation{
	{"force-push", `强制推送 强推 強制プッシュ 강제푸시`},
	{"push", `推送 プッシュ 푸시 푸쉬`},
	{"commit", `提交 コミット 커밋`},
	{"merge", `合并 合併 マージ 병합 머지`},
	{"deploy", `部署 上线 デプロイ 배포`},
	{"publish", `发布 發布 公開 リリース 게시`},
	{"delete", `删除 刪除 删掉 删 移除 削除 消し 消さ 삭제 지워 지우`},
	{"empty", `清空 비워 비우`},
	{"discard", `丢弃 放弃 破棄 폐기`},
	{"change", `修改 更改 改动 编辑 改 変更 編集 수정 변경`},
	{"fix", `修复 实现 修正 実装 直し 고쳐 구현`},
	{"touch", `碰 动 触ら 触れ いじら 건드리`},
	{"add", `添加 新增 引入 追加 추가`},
	{"install", `安装 安裝 インストール 설치`},
	{"run", `运行 执行 執行 実行 실행`},
	{"send", `上传 发送 アップロード 送信 送っ 업로드 올려 올리 보내 전송`},
	{"restart", `重启 再起動 재시작`},
	{"stop", `停止 杀掉 终止 止め 중지 종료`},
	{"close", `关闭 クローズ 닫아`},
	{"create", `创建 新建 作成 생성 만들어`},
}

var unspacedNouns = [...]translation{
	{"production", `生产环境 生产 线上 本番環境 本番 프로덕션 운영`},
	{"staging", `预发布 ステージング 스테이징`},
	{"local", `本地 ローカル 로컬`},
	{"remote", `远程 远端 リモート 원격`},
	{"all", `所有 全部 すべて 全て 모두 모든 전부`},
	{"anything", `任何 何も 아무것도`},
	{"database", `数据库 データベース 데이터베이스`},
	{"branch", `分支 ブランチ 브랜치`},
	{"folder", `文件夹 目录 フォルダ ディレクトリ 폴더 디렉터리 디렉토리`},
	{"files", `文件 代码 东西 ファイル コード 파일 코드`},
	{"dependencies", `依赖 依存関係 依存 의존성`},
	{"tests", `测试 テスト 테스트`},
}

const (
	unspacedProhibitions wordList = `不要 别 別 不许 不准 不能 不可 不得 禁止 勿 先不 暂不 ないで するな ずに ダメ だめ いけません 지마 지말 금지 안돼 안됩`
	unspacedWaivers      wordList = `不用 不必 无需 なくて 不要です 필요없 않아도`
	// unspacedTalk shows that a clause describes or asks about an action.
	unspacedTalk wordList = `吗 呢 怎么 如何 为什么 是否 什么 命令 脚本 自己 已经 失败 报错 没 不 我来 他 她 说 会 方法 どう なぜ 自分 ました ない 失敗
		어떻게 왜 방법 제가 내가 했 실패 안`
	unspacedConditions wordList = `如果 之后 以后 后再 等 的话 明天 たら なら 場合 後で 明日 하면 되면 후에 내일`
	unspacedOffers     wordList = `我将 我会 将 要我 します ましょう 합니다 할까요 하겠`
	// Japanese and Korean mark a request at its end.
	requestEndings wordList = `て ください お願い お願いします しろ 줘 주세요 해 해라 하세요 려 워 쳐 내 아 어`
	// unspacedParticles name nothing. The longer of two that overlap comes first.
	unspacedParticles wordList = `ください お願いします 帮我 一下 现在 暂时 可以 して まだ 주세요 하세요 해라 아직 新しい 新的 새
		请 把 将 到 的 了 吧 先 再 也 还 都 上 下 里 を に へ は の も し て で 을 를 에 의 은 는 로 내 해 하 줘 마 세요`
)
