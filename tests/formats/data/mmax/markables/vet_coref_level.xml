<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE markables SYSTEM "markables.dtd">
<markables xmlns="www.eml.org/NameSpaces/coref">
<markable id="markable_1" span="word_1" coref_set="set_1"/>
<markable id="markable_2" span="word_14" coref_set="set_1"/>
</markables>
